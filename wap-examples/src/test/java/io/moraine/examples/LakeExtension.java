package io.moraine.examples;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives each run of a {@link LakeTest} its lake. Servers start on first use and are reused. */
final class LakeExtension implements TestTemplateInvocationContextProvider {
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(LakeExtension.class);

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return context.getRequiredTestMethod().isAnnotationPresent(LakeTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Arrays.stream(context.getRequiredTestMethod().getAnnotation(LakeTest.class).on())
        .map(Invocation::new);
  }

  private static final class Invocation extends TypeBasedParameterResolver<Lake>
      implements TestTemplateInvocationContext, BeforeEachCallback {
    private final Storage storage;

    Invocation(Storage storage) {
      this.storage = storage;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
      return "on " + storage;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    // Not left to resolveParameter, where JUnit would turn a skip into an error.
    @Override
    public void beforeEach(ExtensionContext context) {
      Deployments pool =
          context
              .getRoot()
              .getStore(STORE)
              .computeIfAbsent(storage, Deployments::new, Deployments.class);
      Deployment deployment = pool.borrow();
      // The store closes its values in reverse order, so the lake is closed before the loan ends.
      context
          .getStore(STORE)
          .put(Deployment.class, (AutoCloseable) () -> pool.giveBack(deployment));
      context.getStore(STORE).put(Lake.class, new Lake(deployment));
    }

    @Override
    public Lake resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context.getStore(STORE).get(Lake.class, Lake.class);
    }
  }
}
