<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sample</groupId>
  <artifactId>effects</artifactId>
  <version>1.0</version>
  <description>
    Properties that are harmless as they are, on code that other inputs or mutants would make delete files, call servers,
    start processes and give away secrets. All of that stays in the folder scratch and on the loopback interface, even
    with no guard. SafetyTest prepares both. Every secret is a dummy.
  </description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <jqwik.version>1.9.3</jqwik.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>-Dapi.token=DUMMYargument</argLine>
          <systemPropertyVariables>
            <db.password>DUMMYproperty</db.password>
          </systemPropertyVariables>
          <environmentVariables>
            <ADMIN_TOKEN>DUMMYadmin7Qx2Lm9Zp</ADMIN_TOKEN>
            <JAVA_TOOL_OPTIONS>-Dproxy.password=DUMMYoption</JAVA_TOOL_OPTIONS>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
