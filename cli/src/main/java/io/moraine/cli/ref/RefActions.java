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
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import java.util.List;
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
                Style.FAINT.of(Words.time(ref.updatedAt())));
          }
          output.lines(grid.lines());
        });
  }

  void create(String name, @Nullable String from) {
    String revision = context.revision(from);
    Ref ref =
        type == RefType.BRANCH
            ? context.client().createBranch(name, revision)
            : context.client().createTag(name, revision);
    output.result(
        ref,
        () ->
            output.line("Created ", noun(), " ", styled(ref), " at ", Words.commit(ref.commit())));
  }

  void delete(@Nullable String name, @Nullable String extra) {
    if (name == null || extra != null) {
      throw Failure.usage(
          "--delete takes the name of one " + noun(), "See `moraine " + noun() + " --help`.");
    }
    Ref ref = context.client().deleteRef(type, context.revision(name));
    output.result(
        ref,
        () -> {
          output.line(deleted(ref));
          output.hint(
              "To bring it back: ",
              context.suggest(noun(), ref.name(), Words.shortId(ref.commit())));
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
