package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.CurrentRef;
import io.moraine.cli.command.CurrentRef.Origin;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Expiry;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code branch}, {@code tag} and {@code merge -d} have in common. */
public final class RefActions {
  private final Context context;
  private final Output output;
  private final RefType type;

  public RefActions(Context context, RefType type) {
    this.context = context;
    this.output = context.output();
    this.type = type;
  }

  void list() {
    List<Ref> refs = MoraineClient.all(page -> context.client().refs(type, page)).toList();
    output.result(
        refs,
        () -> {
          var grid = new Grid();
          for (Ref ref : refs) {
            boolean current = ref.name().equals(context.currentRef().name());
            grid.row(
                current ? Line.of("* ", styled(ref)) : "  " + ref.name(),
                Words.commit(ref.commit()),
                Style.FAINT.of(Words.time(ref.updatedAt())),
                ref.expiry() == null ? "" : LifetimeOptions.describe(ref.expiry()));
          }
          output.lines(grid.lines());
        });
  }

  void create(String name, @Nullable String from, Optional<Lifetime> lifetime) {
    String revision = context.revision(from);
    Ref ref =
        type == RefType.BRANCH
            ? createBranch(name, revision, lifetime)
            : context.client().createTag(name, revision);
    printNew("Created ", ref);
  }

  Ref createBranch(String name, String revision, Optional<Lifetime> lifetime) {
    try {
      return context.client().createBranch(name, revision, lifetime.orElse(null));
    } catch (MoraineException e) {
      if (lifetime.isPresent() && e.code().equals("REF_EXISTS")) {
        throw new Failure(
            e.code(), e.error().message(), "`moraine branch --set-lifetime` changes its lifetime.");
      }
      throw e;
    }
  }

  void restore(@Nullable String name, @Nullable String extra) {
    String deleted = context.revision(oneName("--restore", name, extra));
    printNew("Restored ", context.client().restoreRef(type, deleted));
  }

  private void printNew(String verb, Ref ref) {
    Expiry expiry = ref.expiry();
    String end = expiry == null ? "" : ", which " + LifetimeOptions.describe(expiry);
    output.resultLine(ref, verb, noun(), " ", styled(ref), " at ", Words.commit(ref.commit()), end);
  }

  String oneName(String option, @Nullable String name, @Nullable String extra) {
    if (name == null || extra != null) {
      throw Failure.usage(
          option + " takes the name of one " + noun(), "See `moraine " + noun() + " --help`.");
    }
    return name;
  }

  void delete(@Nullable String name, @Nullable String extra) {
    String doomed = context.revision(oneName("--delete", name, extra));
    Ref ref = context.client().deleteRef(type, doomed);
    output.result(
        ref,
        () -> {
          output.line(deleted(ref));
          output.hint("To bring it back: ", context.suggest(noun(), "--restore", ref.name()));
        });
    leave(ref, context.server().defaultBranch());
  }

  public Line deleted(Ref ref) {
    return Line.of("Deleted ", noun(), " ", ref.name(), " (was ", Words.commit(ref.commit()), ")");
  }

  /** Switches away from a deleted ref, so that later commands do not fail on it. */
  public void leave(Ref deleted, String successor) {
    if (context.rememberedRef().equals(new CurrentRef(deleted.name(), Origin.SWITCH))) {
      context.refMemory().save(successor, "");
      output.note("Switched to branch ", Style.BRANCH.of(successor));
    }
  }

  static Line styled(Ref ref) {
    return (ref.type() == RefType.BRANCH ? Style.BRANCH : Style.TAG).of(ref.name());
  }

  private String noun() {
    return type == RefType.BRANCH ? "branch" : "tag";
  }
}
