<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>postage</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>rates</artifactId>
</project>
