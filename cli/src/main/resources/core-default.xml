<?xml version="1.0" encoding="UTF-8"?>
<!--
  Hides the file of this name in Hadoop's jar. Parquet makes a Hadoop configuration for each file that
  it opens, and each would parse 150 KB of settings for clusters. The codecs have their defaults in code.
-->
<configuration/>
