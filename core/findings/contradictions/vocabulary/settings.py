"""Where configuration keeps what prose calls by another name."""

# Text that comes right before a product's version.
VERSION_KEYS = """
Python: requires-python python_requires
Java: JavaLanguageVersion.of sourceCompatibility jvmToolchain maven.compiler.source
  maven.compiler.release <java.version
ios: IPHONEOS_DEPLOYMENT_TARGET .iOS(.v
Kotlin: kotlin("jvm")
Ubuntu: ubuntu-
swift: swift-tools-version
Rust: rust-version
.NET: <TargetFramework>net
Spring-Boot: org.springframework.boot")
"""

# Terms of a key that a sentence need not repeat.
UNSAID = """
count default size value config limit total per second minut hour day ms mb kb byt sec milli body
client threshold name file path folder url host server spring app const let env
"""

# Part of a command, the branch that it shows, and where in its output. The first that fits counts.
BRANCHES = (
    ("defaultBranch", "default", r'(?:"name": ?"|^)([\w/.-]+)(?:"|$)'),
    ("origin/HEAD", "default", r"origin/([\w/.-]+)"),
    ("--show-current", "current", r"^([\w/.-]+)$"),
    ("--abbrev-ref HEAD", "current", r"^([\w/.-]+)$"),
    ("", "current", r"^(?:On branch |\* (?!remote )|## )([\w/-]+(?:\.[\w-]+)*)"),
    ("", "default", r"(?:HEAD branch: |HEAD -> origin/)([\w/.-]+)"),
)
