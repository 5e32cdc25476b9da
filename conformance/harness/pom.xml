<!-- Names the jars that the harness runs against. conformance.mk copies them and checks them against jars.sha256. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>maestro-tools</groupId>
  <artifactId>harness</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>dev.mobile</groupId>
      <artifactId>maestro-orchestra</artifactId>
      <version>2.5.1</version>
      <exclusions>
        <!-- Maestro's POM names this as a jar, but it is only a list of the real ones. -->
        <exclusion>
          <groupId>org.graalvm.js</groupId>
          <artifactId>js</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.graalvm.js</groupId>
      <artifactId>js-community</artifactId>
      <version>24.2.0</version>
      <type>pom</type>
    </dependency>
  </dependencies>
</project>
