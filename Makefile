PREFIX ?= /usr/local
LINTER_VERSION := v2.12.2
LINTER ?= .cache/lint-$(LINTER_VERSION)/golangci-lint

.PHONY: build cli install dist demo test test-race test-crashes test-window test-peers test-linux test-windows bench fuzz screenshots lint

# The tag tells Fyne that every call comes from its own goroutine; test-window checks that.
build:
	@bash .ci/need compiler opengl
	go build -tags migrated_fynedo -o bin/spile .

cli:
	@bash .ci/need compiler
	go build -tags console -o bin/spile-cli .

install: build cli
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/spile bin/spile-cli "$(DESTDIR)$(PREFIX)/bin"

dist:
	@bash .ci/need compiler opengl packer
	bash .ci/dist linux windows

demo: cli
	@test -f demo/spile.toml || bin/spile-cli init --demo demo
	bin/spile-cli -C demo run demo
	@if [ -n "$$DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		echo "Building the window, which takes some minutes the first time."; $(MAKE) build && bin/spile ./demo; \
	else echo "There is no display, so the window stays closed. The results are in demo/results."; fi

test:
	@bash .ci/need compiler
	go test -tags console -timeout 25m ./...

test-race:
	@bash .ci/need compiler
	go test -tags console -race ./gui/...
	go test -tags console -race -short -run 'Simulation|Slots|Cancelled|DeltaLoad' ./core/engine

test-crashes:
	@bash .ci/need compiler
	SPILE_CRASHES=1000 go test -tags console -timeout 3h -v -run '^TestCrashes$$' ./core/cli

test-window:
	@bash .ci/need compiler opengl screen
	go build -o .cache/window/spile .
	bash .ci/on-screen .ci/test-window .cache/window/spile
	go build -o .cache/window/trayhost ./.ci/trayhost
	bash .ci/on-screen .ci/test-tray .cache/window/spile

test-peers: cli
	bash .ci/peers/run

test-linux:
	@bash .ci/need compiler opengl screen packer
	bash .ci/on-screen .ci/test-linux "$$(bash .ci/dist linux)"

test-windows:
	@bash .ci/need screen packer wine
	bash .ci/on-screen .ci/test-windows "$$(bash .ci/dist windows)"

bench: cli
	go test -tags console -p 1 -timeout 3h -run '^$$' -bench . ./...

fuzz:
	@bash .ci/need compiler
	bash .ci/fuzz

screenshots: build
	@bash .ci/need screen camera
	bash .ci/on-screen .ci/screenshots bin/spile

lint: $(LINTER)
	@bash .ci/need compiler opengl
	$(LINTER) run ./...
	$(LINTER) run --build-tags console ./gui/launch
	go vet ./...
	bash .ci/vet-windows

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
