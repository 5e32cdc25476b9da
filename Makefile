VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOBUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)"

.PHONY: build
build:
	$(GOBUILD) -o bin/ ./cmd/...

-include $(wildcard */*.mk */*/*.mk)
