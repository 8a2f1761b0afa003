//! The public API, in one test binary so that it links once.

#[cfg(feature = "anydice")]
mod anydice;
mod best_play;
mod builds;
mod characters;
mod damage_types;
mod days;
mod defaults;
mod dialects;
#[cfg(feature = "director")]
mod director;
#[cfg(feature = "director")]
mod director_in_play;
mod dist;
mod encounter_rules;
mod encounter_rules_twin;
mod encounter_twin;
mod encounters;
mod faults;
mod features;
mod fights;
mod hosts;
mod imports;
#[cfg(feature = "ladder")]
mod ladder;
#[cfg(feature = "ladder")]
mod ladder_in_play;
mod library;
mod manual;
mod monsters;
mod notation;
mod notes;
mod pools;
mod random_notation;
mod real_size;
mod rolls;
mod saved;
mod sheets;
mod solver;
mod spells;
mod support;
mod tactics;
mod targets;
mod variables;
mod varying_pools;
mod verdicts;
mod vocabulary;
mod worked_fights;
#[cfg(feature = "world")]
mod world;
#[cfg(feature = "world")]
mod world_in_play;
