<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>postage</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>desk</artifactId>

  <dependencies>
    <dependency>
      <groupId>sample</groupId>
      <artifactId>rates</artifactId>
      <version>1.0</version>
    </dependency>
  </dependencies>
</project>
