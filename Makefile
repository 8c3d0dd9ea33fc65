MVN ?= mvn -B
PREFIX ?= $(HOME)/.local
SEEDS ?= 20
REGISTRY ?= localhost
# The release of the control plane for tests and the demo, such as 1.32. Empty is the newest.
KUBERNETES ?=
export BALLAST_KUBERNETES = $(KUBERNETES)

# Maven's toolchain plugin looks for a JDK in JAVA25_HOME, among other places.
JDK = JAVA25_HOME="$$(scripts/find-jdk)" && export JAVA25_HOME
MAVEN = $(JDK) && $(MVN)

.PHONY: build test demo soak bench dist image install format lint clean

build:
	@$(MAVEN) -T2 -q package -Dmaven.test.skip
	@$(JDK) && scripts/train assembly/target/ballast
	@echo "Built assembly/target/ballast"

test: lint
	@$(MAVEN) -T2 install
	@$(JDK) && scripts/check-archetype

demo: build
	@$(JDK) && assembly/target/ballast demo

# SEED=n repeats one run.
soak:
	@$(MAVEN) -q -Pit -pl integration-tests -am package -Dtest=SoakIT \
		$(if $(SEED),-Dsoak.first=$(SEED) -Dsoak.seeds=1,-Dsoak.seeds=$(SEEDS))

bench: build
	@$(JDK) && scripts/bench $(BENCH)

dist: build
	@$(JDK) && scripts/dist

# BASE=IMAGE builds on that image. Without one, no registry is needed.
image: build
	@$(JDK) && MVN="$(MVN)" scripts/image "$(BASE)" "$(REGISTRY)"

install: build
	@$(JDK) && scripts/install "$(PREFIX)"

format:
	@$(MAVEN) -q -N verify -Dformat.mode=apply

lint:
	@scripts/lint

clean:
	@$(MVN) -q clean
