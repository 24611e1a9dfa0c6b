package io.moraine.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.moraine.client.MoraineException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
  private Refusals() {}

  @CanIgnoreReturnValue
  static MoraineException refused(int status, String code, ThrowingCallable call) {
    MoraineException refusal = catchThrowableOfType(MoraineException.class, call);
    assertThat(refusal).as("A refusal with %s", code).isNotNull();
    assertThat(refusal.status() + " " + refusal.code())
        .as(refusal.getMessage())
        .isEqualTo(status + " " + code);
    return refusal;
  }
}
