<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ballast</groupId>
    <artifactId>ballast-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>workload-support</artifactId>
  <description>What several controllers need, embedded in each bundle that uses it</description>

  <dependencies>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>controller-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <!-- Only for the package net, so the bundles that use it declare this too. -->
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
