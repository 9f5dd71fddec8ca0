.PHONY: demo
demo:
	@tools/install-packages build demo
	@$(MAKE) all
	@tools/demo $(BUILD)
