<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>propcov-example-extension</artifactId>
  <version>1.0</version>
  <description>
    One extension of each kind, for PropCov's command line. sample-projects/no-build-tool has a configuration that uses
    them all.
  </description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <propcov.version>0.1.0</propcov.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.propcov</groupId>
      <artifactId>propcov-cli</artifactId>
      <version>${propcov.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>example-extension</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
    </plugins>
  </build>
</project>
