package dev.ballast.runtime.connection;

/** Where to connect and as whom, with every file's content as it was at one moment. */
record Profile(Endpoint endpoint, User user, String namespace) {
  static final String DEFAULT_NAMESPACE = "default";

  Profile {
    // As with kubectl, credentials never travel in the clear.
    user = endpoint.server().isHttps() ? user : user.withoutCredentials();
  }

  static Profile anonymous(String master) {
    return new Profile(Endpoint.anonymous(master), User.ANONYMOUS, DEFAULT_NAMESPACE);
  }
}
