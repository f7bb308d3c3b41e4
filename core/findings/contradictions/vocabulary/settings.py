"""Where configuration keeps what prose calls by another name."""

# Text that comes right before a product's version.
VERSION_KEYS = """
Python: requires-python python_requires
Java: JavaLanguageVersion.of sourceCompatibility jvmToolchain maven.compiler.source
  maven.compiler.release <java.version
.NET: <TargetFramework>net
Spring-Boot: org.springframework.boot")
"""

# Terms of a key that a sentence need not repeat.
UNSAID = """
count default size value config limit total per second minut hour day ms mb kb byt sec milli
threshold name path folder url host server spring app const let env
"""
