package dev.ballast.hpa.scaling;

/** The reason and message of a warning event. */
public record Warning(String reason, String message) {}
