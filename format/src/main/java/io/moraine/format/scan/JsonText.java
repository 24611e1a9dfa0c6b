package io.moraine.format.scan;

/** A string that holds JSON, and that JSON output embeds instead of quoting. */
public record JsonText(String json) implements CharSequence {
  @Override
  public int length() {
    return json.length();
  }

  @Override
  public char charAt(int index) {
    return json.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return json.subSequence(start, end);
  }

  @Override
  public String toString() {
    return json;
  }
}
