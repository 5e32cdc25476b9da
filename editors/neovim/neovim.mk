NEOVIM := .cache/neovim/bin/nvim

.PHONY: test-neovim

test-neovim: build $(NEOVIM) ## Drive the language server from Neovim (needs micromamba)
	set -e; for test in editors/neovim/test*.lua; do \
	  PATH="$(CURDIR)/bin:$$PATH" XDG_STATE_HOME="$(CURDIR)/.cache/neovim-state" $(NEOVIM) --headless --clean -n -l $$test; \
	done

$(NEOVIM):
	micromamba create --yes --quiet --prefix "$(CURDIR)/.cache/neovim" --override-channels --channel conda-forge nvim=0.12.2
