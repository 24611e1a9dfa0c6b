package io.moraine.format.check;

/**
 * An assertion that is bound to the candidate's schema. Making one reads nothing, and throws a
 * {@link io.moraine.format.rows.DataException} if the assertion does not fit.
 */
interface Check {
  Finding run(Subject subject, Run run);
}
