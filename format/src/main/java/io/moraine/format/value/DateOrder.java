package io.moraine.format.value;

/** How to read a date such as 03/04/2026 or 03/04/26. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
