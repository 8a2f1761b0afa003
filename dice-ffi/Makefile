# Called by the Makefile at the root.

PREFIX ?= /usr/local
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),../target))
OUT := $(TARGET)/c
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)
ifeq ($(shell uname -s),Darwin)
  SUFFIX := dylib
  SHARED := libdice_core.0.dylib
else
  SUFFIX := so
  SHARED := libdice_core.so.0
endif

LIB := $(DESTDIR)$(PREFIX)/lib
DOC := $(DESTDIR)$(PREFIX)/share/doc/dice_core
FILL := sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' -e 's|@SHARED@|$(SHARED)|'
STRICT := -g -Wall -Wextra -Werror -pedantic -I../include
LINK := -L$(OUT)/lib -ldice_core -Wl,-rpath,$(OUT)/lib -lm
TESTS := $(basename $(notdir $(wildcard tests/*.c)))
EXAMPLES := $(basename $(notdir $(wildcard ../examples/c/*.c)))
GOLDEN := ../dice-core/tests/cases/golden-rolls.json
# A static hash table, such as that of the spells, is held by a pointer into its middle, which
# valgrind calls possibly lost.
VALGRIND := valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect --show-possibly-lost=no

.PHONY: install programs test check

install:
	cargo build --quiet --release --locked -p dice-ffi
	install -d "$(DESTDIR)$(PREFIX)/include" "$(LIB)/pkgconfig" "$(LIB)/cmake/dice_core" "$(DOC)"
	install -m 644 ../LICENSE-* ../NOTICE "$(DOC)"
	install -m 644 ../include/dice_core.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 $(TARGET)/release/libdice_ffi.a "$(LIB)/libdice_core.a"
	install -m 755 $(TARGET)/release/libdice_ffi.$(SUFFIX) "$(LIB)/$(SHARED)"
	ln -sf $(SHARED) "$(LIB)/libdice_core.$(SUFFIX)"
	$(FILL) packaging/dice_core.pc.in > "$(LIB)/pkgconfig/dice_core.pc"
	$(FILL) packaging/dice_core-config.cmake.in > "$(LIB)/cmake/dice_core/dice_core-config.cmake"
	$(FILL) packaging/dice_core-config-version.cmake.in > "$(LIB)/cmake/dice_core/dice_core-config-version.cmake"

programs:
	$(MAKE) --silent install PREFIX=$(OUT) DESTDIR=
	for name in $(TESTS); do $(CC) -std=c99 $(STRICT) tests/$$name.c -o $(OUT)/$$name $(LINK) || exit; done
	for name in $(EXAMPLES); do $(CC) -std=c99 $(STRICT) ../examples/c/$$name.c -o $(OUT)/$$name $(LINK) || exit; done
	awk '/^```/ { inside = /^```c$$/; count += inside; next } inside { print > ("$(OUT)/manual" count ".c") }' ../docs/c.md
	for name in manual1 manual2; do $(CC) -std=c99 $(STRICT) $(OUT)/$$name.c -o $(OUT)/$$name $(LINK) || exit; done

test: programs
	$(OUT)/manual1 | grep -F '25/108 = 0.231'
	$(OUT)/manual2 | grep -F 'Hits AC '
	for name in $(TESTS); do $(OUT)/$$name $(GOLDEN) || exit; done
	$(OUT)/dpr | grep -F '187/40'
	$(OUT)/fight | grep -F Wight
	$(OUT)/game_loop | grep -F "swings landed"
	$(OUT)/dice_bot friday < tests/chat.txt | diff - tests/chat.expected

check: programs
	for name in $(TESTS); do \
	  $(CXX) -std=c++11 $(STRICT) -x c++ tests/$$name.c -o $(OUT)/$$name++ $(LINK) && $(OUT)/$$name++ $(GOLDEN) && \
	  $(VALGRIND) $(OUT)/$$name $(GOLDEN) || exit; \
	done
	for name in $(EXAMPLES); do \
	  $(VALGRIND) $(OUT)/$$name < tests/chat.txt > /dev/null || exit; \
	done
