# `make manual` writes the manual pages and the bash completion into build/manual/, from the tables behind --help.
$(OBJ)/write-manual: $(call objects,tools/manual) $(OBJ)/inner.a
	@$(LINK) $^ $(ALL_LIBS) -o $@

.PHONY: manual
manual: $(BUILD)/manual/jinhua.bash
$(BUILD)/manual/jinhua.bash: $(OBJ)/write-manual tools/manual/completion.bash
	@echo "  GEN $(@D)"
	@rm -rf $(@D) && mkdir -p $(@D)
	@$< $(@D) > $(OBJ)/words.bash
	@cat tools/manual/completion.bash $(OBJ)/words.bash > $@
