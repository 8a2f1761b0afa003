//! Boilerplate of the types that mirror a file: enums of words, and builders.

/// Defines a public enum with `name`, `Display`, `FromStr` and serde, all from one list of words.
macro_rules! names {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $visibility enum $type {
            $($(#[$variant_meta])* #[serde(rename = $name $(, alias = $alias)*)] $variant,)*
        }

        impl $type {
            /// The word for this in files and reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl $crate::data::Word for $type {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn place(self) -> u32 {
                self as u32
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match &*$crate::data::fold(name) {
                    $($name $(| $alias)* => Ok(Self::$variant),)*
                    _ => Err($crate::Error::unknown("name", name, [$($name),*])),
                }
            }
        }
    };
}

/// Defines builder methods that each change one thing and hand the value back.
macro_rules! setters {
    ($($(#[$meta:meta])* $name:ident($($argument:ident: $type:ty),*) => |$this:ident| $change:expr;)*) => {$(
        $(#[$meta])*
        #[must_use]
        pub fn $name(self $(, $argument: $type)*) -> Self {
            let mut $this = self;
            $change;
            $this
        }
    )*};
}
