# `make manual` writes the manual pages and the bash completion into build/manual/, from the tables behind --help.
# Both programs' objects are named, so that a name which both define fails here instead of being taken from the wrong one.
$(OBJ)/write-manual: $(call objects,tools/manual) $(filter-out %/main.o,$(TOOL_OBJECTS)) $(DAEMON_OBJECTS) $(OBJ)/inner.a
	@$(LINK) $^ $(ALL_LIBS) -o $@

# A plain `make` writes them too, or `sudo make install` would leave files of root's in build/.
.PHONY: manual
all: $(if $(VARIANT),,manual)
manual: $(BUILD)/manual/jinhua.bash
$(BUILD)/manual/jinhua.bash: $(OBJ)/write-manual tools/manual/completion.bash
	@echo "  GEN $(@D)"
	@rm -rf $(@D) && mkdir -p $(@D)
	@$< $(@D) > $(OBJ)/words.bash
	@cat tools/manual/completion.bash $(OBJ)/words.bash > $@
