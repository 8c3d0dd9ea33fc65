MVN ?= mvn -B
PREFIX ?= $(HOME)/.local
SEEDS ?= 20
STORY ?= all
MINUTES ?= 60
REGISTRY ?= localhost
# The release of the control plane for tests and the demo, such as 1.32. Empty is the newest.
KUBERNETES ?=
export BALLAST_KUBERNETES = $(KUBERNETES)

# Maven's toolchain plugin looks for a JDK in JAVA25_HOME, among other places.
JDK = JAVA25_HOME="$$(scripts/find-jdk)" && export JAVA25_HOME
MAVEN = $(JDK) && $(MVN)
BRIEFLY = $(JDK) && scripts/progress $(MVN)
INTEGRATION = $(BRIEFLY) -Pit -pl integration-tests -am package

.PHONY: build test demo sweep soak churn bench dist image install install-api format lint clean

build:
	@$(BRIEFLY) -T2 package -Dmaven.test.skip
	@echo "Making the start-up cache"
	@$(JDK) && scripts/train assembly/target/ballast
	@echo "Built assembly/target/ballast"

# The integration tests run the binary as it ships, with its start-up cache.
test: lint
	@$(MAVEN) -T2 install -pl '!integration-tests'
	@$(JDK) && scripts/train assembly/target/ballast
	@$(JDK) && scripts/check-integration $(MVN)

demo: build
	@$(JDK) && assembly/target/ballast demo

# STORY=a,b sweeps only those, and RUN=1:create:pods:2:crash repeats one run, with its warnings.
sweep:
	@$(INTEGRATION) -Dtest=SweepIT -Dsweep.stories=$(STORY) \
		$(if $(RUN),-Dballast.sweep.run=$(RUN),-Dorg.slf4j.simpleLogger.defaultLogLevel=error)

# SEED=n repeats one run.
soak:
	@$(INTEGRATION) -Dtest=SoakIT \
		$(if $(SEED),-Dsoak.first=$(SEED) -Dsoak.seeds=1,-Dsoak.seeds=$(SEEDS))

churn: build
	@$(JDK) && scripts/bench churn --size=$(MINUTES)

bench: build
	@$(JDK) && scripts/bench $(BENCH)

dist: build
	@$(JDK) && scripts/dist

# BASE=IMAGE builds on that image. Without one, no registry is needed.
image: build
	@$(JDK) && MVN="$(MVN)" scripts/image "$(BASE)" "$(REGISTRY)"

install: build
	@$(JDK) && scripts/install "$(PREFIX)"

# What a module's author needs, in the local Maven repository.
install-api: build
	@$(BRIEFLY) -T2 install -Dmaven.test.skip -Dformat.skip -pl controller-testkit,module-archetype -am

format:
	@$(MAVEN) -q -N verify -Dformat.mode=apply

lint:
	@scripts/lint

clean:
	@$(MVN) -q clean
