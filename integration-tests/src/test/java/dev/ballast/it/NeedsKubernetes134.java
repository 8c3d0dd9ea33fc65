package dev.ballast.it;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/** Marks a test, or a class, that uses an API or a field which older servers lack by default. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfEnvironmentVariable(named = "BALLAST_KUBERNETES", matches = "1\\.3[0-3]")
public @interface NeedsKubernetes134 {}
