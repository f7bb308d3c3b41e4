"""Choices that rule each other out.

A row's head is the family's name and, after `/`, terms that only say what the family is for. An
entry is a name and its other spellings, joined by `|`. `?` marks a spelling that is also an
ordinary word, and `~` a tool that often lives beside its rivals, so that it is no evidence.
"""

# A project has one of each, so its files can bear a claim out.
TOOLS = """
package manager / install dependency manager: npm pnpm Yarn Bun
Python package manager / install dependency manager environment lock: ~pip|pip3 uv Poetry Pipenv PDM
  Conda|mamba
linter / lint: ESLint Biome|biomejs Oxlint TSLint
formatter / format: Prettier Biome dprint
Python linter / lint: Ruff Flake8 Pylint
Python formatter / format: Black? Ruff YAPF autopep8
type checker / typecheck type: mypy Pyright|basedpyright Pyre
test runner / test unit runner: Jest Vitest Mocha Jasmine AVA Karma
Python test runner / test unit runner: pytest ~unittest nose2
Ruby test framework / test unit: RSpec Minitest
Java test framework / test unit: JUnit TestNG Spock Kotest
.NET test framework / test unit: xUnit NUnit MSTest
PHP test framework / test unit: PHPUnit Pest
C++ test framework / test unit: GoogleTest|gtest Catch2
browser test runner / test e2e frontend: Cypress Playwright Selenium Puppeteer WebdriverIO
bundler / build bundle: webpack Vite ~Rollup Parcel? Rspack ~esbuild
monorepo tool / build monorepo: Turborepo|turbo Nx Lerna
JVM build tool / build: Maven|mvn|mvnw Gradle|gradlew sbt Bazel
native build system / build system: CMake Meson Bazel Autotools|autoconf xmake SCons
C++ package manager / dependency manager: Conan vcpkg
Apple package manager / dependency manager install: CocoaPods SwiftPM|spm|swift-package-manager
  Carthage
Python build backend / build backend: ~setuptools Hatchling|hatch Flit Maturin
task runner / job: ~Make? Just?|justfile Taskfile
database / database data store:
  PostgreSQL|postgres|pg|psql|psycopg|psycopg2|asyncpg|pgx|npgsql|postgis
  MySQL|mysql2|pymysql|mariadb|mysqlclient SQLite|sqlite3 MongoDB|mongo|mongoose|pymongo DynamoDB
  SQL-Server|mssql|sqlserver Oracle
cache server / cache: Redis|ioredis|valkey Memcached
message broker / queue message broker event: Kafka|kafkajs RabbitMQ|amqp|amqplib|pika SQS NATS
  RocketMQ Pulsar
job queue / job queue background: Celery RQ Dramatiq Huey Sidekiq Resque GoodJob|good_job
  Solid-Queue|solid_queue Delayed-Job|delayed_job BullMQ
search engine / search: Elasticsearch OpenSearch Meilisearch Solr Typesense Algolia
ORM / orm database query access: Prisma Drizzle TypeORM Sequelize Knex Kysely MikroORM
Python ORM / orm database query access: SQLAlchemy Peewee Tortoise
Go database layer / orm database query access: GORM sqlc sqlx Ent?
Rust database layer / orm database query access: Diesel sqlx SeaORM|sea-orm
JVM database layer / orm database query access: MyBatis|mybatis-plus Hibernate|jpa jOOQ
.NET database layer / orm database query access: Dapper Entity-Framework|ef-core|entityframeworkcore
migration tool / migration schema database: Flyway Liquibase Alembic Goose? golang-migrate
UI framework / frontend component: React? Vue Svelte|sveltekit Angular SolidJS|solid-js
site framework / frontend: Next.js|nextjs Nuxt Remix Astro Gatsby
state library / state store: Redux|reduxjs|rtk Zustand MobX Jotai Recoil Vuex Pinia
Flutter state library / state: Bloc|flutter_bloc|cubit Riverpod|flutter_riverpod|hooks_riverpod GetX
  Provider?
data-fetching library / data: SWR React-Query|tanstack-query Apollo urql
styling library / css: Tailwind|tailwindcss styled-components Emotion? ~CSS-Modules ~Sass|scss Less?
  Bootstrap? UnoCSS
component library / component frontend dependency: MUI|material-ui Ant-Design|antd|ant-design-vue
  Chakra Element-Plus|element-ui Vuetify Mantine shadcn Naive-UI Vant
Node web framework / backend endpoint http: Express? Fastify Koa Hono NestJS Hapi
Python web framework / backend endpoint http frontend: Django Flask FastAPI Tornado Sanic Litestar
Go web framework / backend endpoint http router handler: Gin chi Echo? Fiber? Gorilla Beego
Rust web framework / backend endpoint http: Axum Actix|actix-web Rocket? Warp?
JVM web framework / backend: Spring-Boot Quarkus Micronaut Ktor
PHP framework / backend: Laravel Symfony ThinkPHP
async runtime / runtime async: Tokio async-std smol
HTTP client / http request frontend: axios ~Fetch? ky superagent
Python HTTP client / http request frontend: Requests? httpx aiohttp
date library / timestamp dependency: Moment?|moment.js|momentjs Day.js|dayjs date-fns Luxon
validation library / validate schema: Zod Yup Joi Valibot
Python validation library / validate schema: Pydantic Marshmallow
data frame library / data: pandas Polars
learning framework / model: PyTorch|torch TensorFlow JAX PaddlePaddle
Node logger / log: Winston Pino Bunyan
Go logger / log: zap Logrus zerolog ~slog
Python logger / log: Loguru structlog
JVM logger / log: Logback Log4j|log4j2
JSON library / JSON: Jackson Gson Fastjson Moshi
injection library / dependency injection: Hilt|dagger Koin
Apple UI framework / frontend: SwiftUI ~UIKit
chart library / chart: ECharts Chart.js Recharts Highcharts
CI service / ci: GitHub-Actions GitLab-CI CircleCI Jenkins Travis Buildkite Azure-Pipelines
infrastructure tool / infrastructure: Terraform|opentofu Pulumi CloudFormation CDK
manifest tool / deploy: Helm Kustomize
container engine / container: ~Docker Podman
host / deploy host: Vercel Netlify Heroku Fly.io Cloudflare-Pages
cloud / deploy host cloud: AWS GCP|google-cloud|gcloud Azure|azurerm Aliyun|alicloud|阿里云
template engine / template: Blade? Twig Jinja|jinja2 Mako Handlebars Pug EJS Thymeleaf FreeMarker
  Haml Slim? ~ERB
PHP database layer / orm database: Eloquent Doctrine
error tracker / error monitor: Sentry Bugsnag Rollbar Honeybadger
monitoring service / monitor metrics: Datadog New-Relic|newrelic Prometheus
identity provider / auth login: Auth0 Okta Keycloak Clerk Cognito NextAuth|next-auth Devise? Sorcery
mail provider / email send: SendGrid Mailgun Postmark SES Resend?
argument parser / cli parameter: ~argparse Click? Typer Cobra urfave clap structopt Commander yargs
form library / form: Formik React-Hook-Form
translation library / translate: i18next|react-i18next react-intl|formatjs Lingui
mobile framework / mobile: Flutter React-Native Ionic
desktop framework / desktop: Electron Tauri
Android UI toolkit / frontend: Jetpack-Compose XML-layouts|xml-layout
image loader / image: Glide Coil Picasso
Android storage / database store: Room? Realm SQLDelight
Apple storage / database store: Core-Data|coredata SwiftData Realm GRDB
game engine / engine: Unity Godot Unreal Bevy
Ruby web framework / backend: Rails Sinatra Hanami
Ruby linter / lint: RuboCop StandardRB
Ruby server / server: Puma Unicorn Passenger?
Ruby fixtures / test data: FactoryBot|factory_bot|factory_bot_rails Fabrication
.NET mocking library / mock test: Moq NSubstitute FakeItEasy
JVM mocking library / mock test: Mockito MockK EasyMock
.NET logger / log: Serilog NLog log4net
Rust logger / log: tracing env_logger
Rust error library / error: anyhow eyre
Python server / server: Gunicorn uWSGI Waitress
workflow engine / job schedule ci: Airflow Dagster Prefect Luigi
warehouse / data warehouse: BigQuery Redshift Databricks ClickHouse
experiment tracker / experiment: MLflow wandb
version manager / version: nvm fnm Volta asdf mise
configuration tool / config: Ansible Puppet Chef? SaltStack
service registry / service: Nacos Eureka Consul ZooKeeper
RPC framework / service: Dubbo OpenFeign|feign
connection pool / connect pool: HikariCP|hikari Druid
map library / map: Leaflet Mapbox OpenLayers
editor library / editor text: TipTap Quill Lexical TinyMCE CKEditor
icon set / icon: Lucide|lucide-react Heroicons Font-Awesome|fontawesome
release tool / release version: Changesets|changeset semantic-release release-please
web server / proxy: nginx Caddy Traefik
documentation tool / docs build: Sphinx MkDocs Docusaurus VitePress Hugo Jekyll
hook manager / hook git: Husky Lefthook
payment provider / payment: Stripe PayPal Braintree Adyen
licence / licence: MIT Apache-2.0|apache-license|apache GPL|gnu-general-public|gplv3|gpl-3.0
  AGPL|agpl-3.0|affero BSD
"""

# A project is expected to settle each of these once, so a claim needs no further subject.
CONVENTIONS = """
indentation / indent: tabs|tab|制表符 spaces|space|空格|个空格
quotes / quote text: single-quotes|single-quote|单引号 double-quotes|double-quote|双引号
exports / export: named-exports|named-export|具名导出|命名导出
  default-exports|default-export|export-default|exported-as-default|默认导出
imports / import path: absolute|绝对|绝对路径 relative|相对|相对路径
module system / module: ESM|es-module|es-modules CommonJS|cjs
merge method / merge pr commit branch: squash|压缩合并 merge-commit|no-ff|--no-ff|keep-each-commit
  rebase
docstring style / docstring: Google-style|google-convention|google-docstring
  NumPy-style|numpydoc|numpy-convention|numpy-docstring restructuredtext
line ends / line ending: LF CRLF
test location / test file folder:
  beside|next-to|colocate|co-locate|colocated|side-by-side|同目录|同级|旁边
  top-level|separate-directory|separate-folder|mirror
component style / component React:
  function-components|functional-component|function-component|函数组件|函数式组件
  class-components|class-component|类组件
Vue style / component Vue: Composition-API|组合式 Options-API|选项式
deletion / remove: soft-delete|soft-deletion|软删除|软删|逻辑删除
  hard-delete|hard-deletion|permanently|for-real|physically|物理删除|硬删除|彻底删除|真删
spelling / spell English: British|uk-english|英式 American|us-english|美式
time zone / timezone timestamp: UTC
  local-time|local-timezone|local-zone|本地时间|本地时区|北京时间|东八区
API style / endpoint: REST?|restful GraphQL gRPC tRPC
asynchrony / async: async-await|async/await promise-chain|.then
commit mood / commit message: imperative|祈使句 past-tense|过去式
"""

# These clash only when they are said of the same thing.
CHOICES = """
human language / language: English|英文|英语 Chinese|中文|汉语|简体中文 Japanese|日文|日语
  German|德语 French|法语 Spanish
programming language / language: Python|py|python3 Go?|golang Rust Java|jdk|openjdk|temurin Kotlin
  Ruby PHP TypeScript|ts JavaScript|js shell
letter case / name: snake_case|snake-case|下划线|蛇形 camelCase|camel-case|驼峰|小驼峰
  PascalCase|pascal-case|大驼峰 kebab-case|短横线|中划线|连字符
capitals / : uppercase|upper-case|大写 lowercase|lower-case|小写 title-case sentence-case
data format / format: JSON YAML|yml TOML XML CSV Excel|xlsx PDF Parquet Protobuf markdown html
image format / format image: PNG JPEG|jpg WebP SVG AVIF
encoding / encode: UTF-8|utf8 GBK UTF-16 Latin-1
order / sort top:
  descending|newest|latest-first|most-recent|desc|降序|倒序|最新|从新到旧|从高到低|从大到小
  ascending|oldest|asc|升序|正序|最早|最旧|从旧到新|从低到高|从小到大
timing / : sync|synchronous|synchronously|同步 async|asynchronous|asynchronously|异步
scheduling / : parallel|concurrently|并行 sequential|sequentially|serial|serially|one-at-a-time|串行
loading / load: lazy|lazily|懒加载 eager|eagerly|预加载
number type / type: integer|int|int64|bigint|cent|整数|整型
  float|float64|float32|f64|floating-point|double|浮点|浮点数 decimal|bigdecimal
identifier / id: UUID|uuids auto-increment|autoincrement|自增 ULID snowflake|雪花
place of storage / store: Redis PostgreSQL MySQL SQLite MongoDB S3|oss in-memory
  disk|filesystem|磁盘 localStorage|local-storage sessionStorage cookie IndexedDB
session kind / auth: JWT cookie
transport / : WebSocket|websockets polling|poll|轮询 SSE|server-sent-events
paging / paginate: cursor|keyset|游标 offset|page-number|页码 infinite-scroll|无限滚动
rendering side / show: server-side|ssr|server-rendered|on-the-server|服务端渲染
  client-side|csr|client-rendered|in-the-browser|客户端渲染
password hash / hash: bcrypt Argon2|argon2id scrypt MD5 SHA-256|sha256 SHA-1|sha1
HTTP method / : POST? PUT? PATCH? GET?
error handling / error: throw return
switch / default: enable disable
visibility / : show hide
exposure / show: mask plaintext|plain-text|cleartext|unmasked|in-full|明文|显示完整|展示完整
protection / store: encrypt plaintext
password storage / store: hash plaintext
consent / : opt-in opt-out
necessity / : required optional
log level / log level: debug info trace
scheme / : http https
date format / format timestamp show: dd/mm/yyyy mm/dd/yyyy yyyy-mm-dd yyyy/mm/dd
case matching / : case-sensitive|区分大小写|大小写敏感
  case-insensitive|case-insensitively|ignore-case|不区分大小写|忽略大小写|大小写不敏感
fate / : keep remove
on trouble / : skip abort retry
errors / error: swallow throw
origin of a value / : hardcode translate
origin of a setting / : hardcode environment config
database in tests / : mock real
number / : singular|单数 plural|复数
grouping / : together|one-pr|single-pr|same-pr|single-commit|one-commit|single-file|one-file|combine
  split
pinning / version: pin range|caret|范围
building queries / sql query: concatenate parameterized|parameterised|prepared|bind|参数化|占位符
query style / query database: orm raw-sql|plain-sql|handwritten-sql|原生
mutability / : mutate copy
code reuse / : inherit composition|组合
who / : anyone admin
brace place / : same-line|同一行 own-line|next-line|new-line|单独一行|另起一行
chart type / chart: line-chart|折线图 bar-chart|柱状图 pie-chart|饼图
log format / log: JSON plaintext
output stream / : stdout|控制台|标准输出 stderr
voice / : active-voice passive-voice
declaration / type: interface type-alias
function style / function: arrow-function|箭头函数 function-declaration|function-keyword
exposure to others / : public internal
saving / : autosave|auto-save|自动保存 save-button|手动保存
layout / : horizontal|horizontally|横向|水平 vertical|vertically|纵向|垂直
alignment / align: left-aligned|左对齐 right-aligned|右对齐 centered|centred|居中
window / open: new-tab|new-window|新标签页|新窗口 same-tab|same-window|current-tab|当前页
units / : metric-units|公制 imperial|英制
temperature / : Celsius|摄氏 Fahrenheit|华氏
time format / format timestamp: ISO-8601|iso8601|rfc-3339|rfc3339 epoch|unix-timestamp|unix-time
currency / money: USD|dollar|美元 EUR|euro|欧元 CNY|rmb|人民币 GBP
delivery / notify send: email sms Slack
shade / theme mode: dark|深色|暗色 light|浅色|亮色
colour / colour: blue|蓝色 orange|橙色 purple|紫色 yellow|黄色 grey|gray|灰色 red green white|白色
  黑色
edge / side: left-side|on-the-left|左侧|左边 right-side|on-the-right|右侧|右边
length of answer / : brief|concise|terse|short|简洁|简短|精简
  detailed|verbose|thorough|in-detail|详细|详尽
tone / tone: formal|正式 casual|informal|口语化
cadence / : hourly|每小时 daily|nightly|每天|每日 weekly|每周 monthly|每月
weekday / : Monday|周一 Tuesday|周二 Wednesday|周三 Thursday|周四 Friday|周五 Saturday|周六
  Sunday|周日
"""

# Other things that have a version.
PRODUCTS = """
Node|nodejs|node.js Deno .NET|dotnet Dart Elixir Erlang|otp Kubernetes|k8s Ubuntu Debian Alpine
Xcode CUDA Scala Expo Zig swift ios GCC Clang Qt
"""
