package dev.ballast.support;

/** What a controller does to pods, with upstream's event reasons for it. */
public enum PodAction {
  CREATE("SuccessfulCreate", "Created", "FailedCreate", "Error creating: "),
  DELETE("SuccessfulDelete", "Deleted", "FailedDelete", "Error deleting: ");

  public final String successReason;
  public final String successVerb;
  public final String failureReason;
  public final String failurePrefix;

  PodAction(String successReason, String successVerb, String failureReason, String failurePrefix) {
    this.successReason = successReason;
    this.successVerb = successVerb;
    this.failureReason = failureReason;
    this.failurePrefix = failurePrefix;
  }
}
