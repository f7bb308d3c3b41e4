"""Where a project shows what it uses."""

# The names of files that show that a project uses a tool; `*` ends a prefix.
FILES = """
npm: package-lock.json
pnpm: pnpm-lock.yaml pnpm-workspace.yaml
Yarn: yarn.lock .yarnrc.yml
Bun: bun.lock bun.lockb
pip: requirements*
uv: uv.lock
Poetry: poetry.lock
Pipenv: Pipfile*
PDM: pdm.lock
Conda: environment.yml
ESLint: .eslintrc* eslint.config*
Biome: biome.json*
Oxlint: .oxlintrc*
Prettier: .prettierrc* prettier.config*
dprint: dprint.json* .dprint.json*
Ruff: ruff.toml .ruff.toml
Flake8: .flake8
Pylint: .pylintrc pylintrc
mypy: mypy.ini .mypy.ini
Pyright: pyrightconfig.json
Jest: jest.config*
Vitest: vitest.config* vitest.workspace*
Mocha: .mocharc*
pytest: pytest.ini conftest.py
RSpec: .rspec
Cypress: cypress*
Playwright: playwright.config*
webpack: webpack.*
Vite: vite.config*
Rollup: rollup.config*
Rspack: rspack.config*
Turborepo: turbo.json
Nx: nx.json
Lerna: lerna.json
Maven: pom.xml mvnw
Gradle: build.gradle* settings.gradle* gradlew
sbt: build.sbt
Bazel: MODULE.bazel BUILD.bazel WORKSPACE* .bazelrc
CMake: CMakeLists.txt CMakePresets.json
Meson: meson.build
Autotools: configure.ac
xmake: xmake.lua
Conan: conanfile*
vcpkg: vcpkg.json
CocoaPods: Podfile*
SwiftPM: Package.swift Package.resolved
Carthage: Cartfile*
Make: Makefile makefile GNUmakefile
Just: justfile Justfile .justfile
Taskfile: Taskfile*
Prisma: prisma schema.prisma
Drizzle: drizzle.config*
Sequelize: .sequelizerc
sqlc: sqlc.*
Alembic: alembic*
Next.js: next.config*
Nuxt: nuxt.config*
Astro: astro.config*
Gatsby: gatsby-config*
Svelte: svelte.config*
Angular: angular.json
Tailwind: tailwind.config*
Django: manage.py
Laravel: artisan
GitHub-Actions: .github workflows
GitLab-CI: .gitlab-ci.yml
CircleCI: .circleci
Jenkins: Jenkinsfile
Travis: .travis.yml
Buildkite: .buildkite
Azure-Pipelines: azure-pipelines.yml
Terraform: main.tf .terraform*
Pulumi: Pulumi.*
CDK: cdk.json
Helm: Chart.yaml
Kustomize: kustomization.y*
Vercel: vercel.json
Netlify: netlify.toml
Fly.io: fly.toml
nginx: nginx.conf
Caddy: Caddyfile
MkDocs: mkdocs.y*
Docusaurus: docusaurus.config*
VitePress: .vitepress
Hugo: hugo.toml
Docker: Dockerfile docker-compose*
Logback: logback*
Log4j: log4j*
Husky: .husky
Lefthook: lefthook.y*
"""

# The manifest that a project in each language has.
LANGUAGES = """
Go: go.mod
Rust: Cargo.toml
Python: pyproject.toml requirements.txt setup.py
Ruby: Gemfile
PHP: composer.json
Java: pom.xml build.gradle build.gradle.kts
"""

# Files that list what a project depends on.
MANIFESTS = """
package.json pyproject.toml setup.cfg setup.py requirements.txt requirements-dev.txt Pipfile go.mod
Cargo.toml Gemfile pom.xml build.gradle build.gradle.kts composer.json pubspec.yaml mix.exs
Package.swift Podfile CMakeLists.txt .pre-commit-config.yaml libs.versions.toml
"""

# What lies below these folders is somebody else's, or is no statement about the project.
FOREIGN_FOLDERS = """
node_modules vendor third_party third-party external examples example samples sample fixtures
testdata templates .venv venv site-packages dist build target archive legacy old deprecated docs
"""

# The starts of paths that show that a project has something.
FEATURES = """
ci: .github/workflows/ ./.gitlab-ci ./.circleci ./Jenkinsfile
monorepo: ./pnpm-workspace ./lerna.json ./turbo.json ./nx.json ./go.work
TypeScript: ./tsconfig.json
test: tests/ test/ spec/ ./tests
makefile: ./Makefile
migration: migrations/ db/migrate/
"""

# A line that brings in a tool: an import, or a setting that names a backend.
DECLARATION = (
    r"(?i)[ \t-]{0,20}(?:import |#\[|from \S+ import|use |require "
    r"|const .{1,80}require\(|provider \")"
    r"|.{0,60}(?<![a-z])(?:adapter|provider|engine|image|dialect|driver|url|client)\b\W{0,2} ?[:=]"
)
ADD_ONS = r"@(?:types|testing-library)/[\w-]+|eslint-(?:plugin|config)-[\w-]+"
SWITCHED_OFF = r'"(linter|formatter)":\s{0,9}\{\s{0,20}"enabled":\s{0,9}false'
CONFIGURATION = (
    r"\.(?:toml|ya?ml|json|ini|cfg|conf|env|properties|gradle|kts|tf|xml|mod)\b"
    r"|config|settings|file$|(?:^|/)\."
)

# For a file of tasks: how prose names one, how the file defines it, and signs that others exist.
TASK_FILES = {
    "Makefile": (
        r"make ([a-z][\w-]*)",
        r"(?m)^(?:[^\t\n:]{{0,200}} )?{}[ :]",
        r"include |%|(?m:^\$)",
    ),
    "package.json": (
        r"(?:npm|pnpm|yarn) (?:run |(?=\w+:))([\w:-]+)",
        '"{}"',
        r'"workspaces"|\A(?![\s\S]*"scripts")',
    ),
}
