<!-- Names the Selenium Grid that `make test-grid` fetches. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>maestro-tools</groupId>
  <artifactId>grid</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-grid</artifactId>
      <version>4.35.0</version>
    </dependency>
  </dependencies>
</project>
