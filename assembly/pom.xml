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

  <artifactId>assembly</artifactId>
  <description>The command line, embedded Felix and the binary</description>

  <dependencies>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>controller-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>local-cluster</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.dagger</groupId>
      <artifactId>dagger</artifactId>
    </dependency>
    <dependency>
      <!-- Exported to modules: a bundle that embedded it would unpack 4 MB at each start. -->
      <groupId>dev.cel</groupId>
      <artifactId>compiler</artifactId>
      <version>0.14.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>deployment-controller</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>replicaset-controller</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>disruption-controller</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>hpa-reconciler</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>housekeeping-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>deploymentconfig-controller</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>batch-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>apps-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>network-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>node-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>storage-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ballast</groupId>
      <artifactId>policy-controllers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The provided dependencies are the built-in modules. They stay whole jars in the binary. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>built-in-modules</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <excludeTransitive>true</excludeTransitive>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${project.build.outputDirectory}/built-in</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/ballast.jar</outputFile>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/LICENSE*</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <!-- The client's Gson models, which Ballast never uses. -->
                    <exclude>io/kubernetes/client/openapi/apis/**</exclude>
                    <exclude>io/kubernetes/client/openapi/models/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.ballast.assembly.Ballast</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>list-built-in-modules</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="jars" pathsep="${line.separator}">
                  <fileset dir="${project.build.outputDirectory}/built-in" includes="*.jar"/>
                  <flattenmapper/>
                </pathconvert>
                <echo file="${project.build.outputDirectory}/built-in/index.txt" message="${jars}"/>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>binary</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="out" value="${project.build.directory}"/>
                <checksum file="${out}/ballast.jar" algorithm="MD5" property="digest"/>
                <copy file="src/main/sh/launcher.sh" todir="${out}" overwrite="true">
                  <filterset>
                    <filter token="build" value="${digest}"/>
                  </filterset>
                </copy>
                <concat destfile="${out}/ballast.new" binary="true">
                  <filelist dir="${out}" files="launcher.sh,ballast.jar"/>
                </concat>
                <chmod file="${out}/ballast.new" perm="755"/>
                <!-- A rename, so that a running Ballast keeps the file that it opened. -->
                <move file="${out}/ballast.new" tofile="${out}/ballast"/>
                <delete>
                  <fileset dir="${out}" includes="*.aot"/>
                </delete>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
