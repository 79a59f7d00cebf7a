# `make run` and `make test` need only Go and a C compiler. Every other tool is pinned under tools/.

# The path of a pinned tool, built on first use and kept in Go's build cache: $(call tool,FOLDER,NAME)
tool = "$$(CGO_ENABLED=0 go -C $(1) tool -n $(2))"

VERSION ?= $(shell git describe --tags --long --always --dirty --abbrev=12 2>/dev/null)
STAMP = -X belfry/app/config.stamp=$(VERSION)
RELEASE = belfry-$(or $(VERSION),unknown)-$(shell go env GOOS)-$(shell go env GOARCH)
DIST ?= dist

.PHONY: build run demo test fuzz e2e bench soak litestream dist generate lint clean

build:
	@echo "Building belfry. The first build compiles SQLite and takes a minute or two; later ones take seconds."
	CGO_ENABLED=1 go build -ldflags '$(STAMP)' -o belfry .

run: build
	./belfry serve

demo: build
	./belfry demo

test:
	@echo "Running the tests. The first run compiles SQLite and takes a minute or two longer."
	CGO_ENABLED=1 go test -timeout 20m ./...

# Fuzzes each target in turn for FUZZTIME. RUN=Name narrows the run.
# An input that fails is saved under its package's testdata/fuzz, where `make test` runs it from then on.
FUZZTIME ?= 1m
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' app views | grep -E 'func .*($(or $(RUN),Fuzz))' | while IFS=': ' read -r file _ name; do \
		echo "$$name, in $${file%/*}"; \
		CGO_ENABLED=1 go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit 1; \
	done

# RUN=Name narrows the run. Chromium, Node.js, micromamba and the webhook daemon (Debian's `webhook`) must be on PATH.
# Gitea, Mailpit, ntfy and the npm checkers are installed, once, into the user's cache folder.
e2e:
	@echo "Building Litestream. The first time takes a few minutes."
	@test -x $(call tool,tools,litestream)
	CGO_ENABLED=1 go test -tags e2e -count 1 -p 1 -timeout 40m -run '$(RUN)' -v ./e2e/...

litestream:
	@echo "Building Litestream. The first time takes a few minutes."
	install -m 755 $(call tool,tools,litestream) litestream

dist:
	rm -rf '$(DIST)/$(RELEASE)'
	CGO_ENABLED=1 go build -ldflags '-s -w $(STAMP)' -o '$(DIST)/$(RELEASE)/belfry' .
	cp -R start.sh litestream.yml Dockerfile fly.toml deploy docs README.md LICENSE '$(DIST)/$(RELEASE)'
	tail -n +1 static/*/*LICENSE > '$(DIST)/$(RELEASE)/LICENSE.assets'
	tar -C '$(DIST)' -czf '$(DIST)/$(RELEASE).tar.gz' '$(RELEASE)'
	rm -rf '$(DIST)/$(RELEASE)'
	@echo '$(DIST)/$(RELEASE).tar.gz'

# Belfry on an aged database, beside Gitea and the bare limit, on Linux, in about 17 minutes. RUN=Name narrows the run,
# AGED=FILE keeps that database for the next run, PROGRAM=FILE measures another binary, and TABS=N opens another number of tabs.
bench:
	cd bench && CGO_ENABLED=1 go test -tags bench -count 1 -timeout 60m -run '$(RUN)' -skip Soak -v \
		-aged '$(abspath $(AGED))' -program '$(abspath $(PROGRAM))' $(if $(TABS),-tabs $(TABS))

# A simulated year of a 500-person team, in about 20 minutes. WEEKS=6 is a short run, with a shorter retention.
soak:
	cd bench && CGO_ENABLED=1 go test -tags bench -count 1 -timeout 60m -run Soak -v $(if $(WEEKS),-weeks $(WEEKS))

generate:
	$(call tool,tools/sqlc,sqlc) generate -f db/sqlc.yaml
	$(call tool,tools,templ) fmt -log-level=error views
	$(call tool,tools,templ) generate -log-level=error -path views
	gofmt -w .

lint:
	$(call tool,tools/lint,golangci-lint) run

clean:
	rm -rf belfry litestream .bin dist
