package dev.sluice.views.compile;

/**
 * What a stage is for.
 *
 * @param label for people
 * @param proof the SELECT that it holds, if the user wrote one for it
 * @param numbered whether its primary key must be one generated column
 */
record Purpose(String label, String proof, boolean target, boolean numbered) {
  static Purpose inner(String label) {
    return new Purpose(label, "", false, false);
  }
}
