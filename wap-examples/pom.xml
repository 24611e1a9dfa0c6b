<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.moraine</groupId>
    <artifactId>moraine</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>moraine-wap-examples</artifactId>
  <description>Runnable examples, each also an integration test.</description>

  <properties>
    <!-- The part of what spark-submit passes to the JVM that Spark needs in local mode. -->
    <spark.jvm.options>
      --add-opens=java.base/java.lang=ALL-UNNAMED
      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.net=ALL-UNNAMED
      --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
      -Dio.netty.tryReflectionSetAccessible=true
      -Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC
    </spark.jvm.options>
    <test.forks>1</test.forks>
    <test.parallel>true</test.parallel>
    <!-- Each needs servers of its own. -->
    <test.threads>3</test.threads>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- Spark's own version, which must be that of its other Parquet jars. -->
        <groupId>org.apache.parquet</groupId>
        <artifactId>parquet-hadoop</artifactId>
        <version>1.16.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- This is the class path of a Spark user: of Moraine it holds only the client. -->
  <dependencies>
    <dependency>
      <groupId>io.moraine</groupId>
      <artifactId>moraine-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.1.4</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <version>${iceberg.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-aws-bundle</artifactId>
      <version>${iceberg.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.moraine</groupId>
      <artifactId>moraine-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.1_2.13</artifactId>
      <version>${delta.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Verifying Spark's bytecode takes seconds, and says nothing of Moraine. -->
          <argLine>${spark.jvm.options} -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote</argLine>
          <!-- The longest classes come last in the alphabet. -->
          <runOrder>reversealphabetical</runOrder>
          <systemPropertyVariables>
            <!-- On a few rows, these cost more than they save. -->
            <spark.broadcast.compress>false</spark.broadcast.compress>
            <spark.shuffle.compress>false</spark.shuffle.compress>
            <spark.sql.codegen.factoryMode>NO_CODEGEN</spark.sql.codegen.factoryMode>
            <spark.sql.ui.explainMode>simple</spark.sql.ui.explainMode>
            <spark.hadoop.fs.file.impl>io.moraine.examples.InProcessFileSystem</spark.hadoop.fs.file.impl>
          </systemPropertyVariables>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs an example for those who have no Spark installed; see README.md. -->
      <id>example</id>
      <activation>
        <property>
          <name>example</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <commandlineArgs>
                    ${spark.jvm.options} -classpath %classpath io.moraine.examples.${example}
                  </commandlineArgs>
                  <!-- A failed audit explains itself, and needs no stack trace from Maven. -->
                  <successCodes>0,4</successCodes>
                  <environmentVariables>
                    <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Without tests, a parallel build need not wait for these. -->
      <id>tests</id>
      <activation>
        <property>
          <name>!skipTests</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <!-- Has Maven package the server first, and adds nothing to the class path. -->
          <groupId>io.moraine</groupId>
          <artifactId>moraine-server</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <!-- Likewise the CLI. -->
          <groupId>io.moraine</groupId>
          <artifactId>moraine-cli</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
