"""How terms bear on each other: where they hold, what they imply, and how much they say."""

# Two claims that each name something from one row, and nothing in common, hold in different places.
SCOPES = """
environment: production|prod|生产|生产环境|线上|正式环境 staging|预发|预发布|测试环境|uat
  development|dev|local|locally|开发|开发环境|本地 ci test
tier: frontend|front-end|前端|web|browser|浏览器|client|客户端|ui|界面 backend|back-end|后端|服务端
  mobile|移动端|手机端|手机 ios android|安卓 cli desktop|桌面端|桌面|电脑端 admin worker
test level: unit|单元|单测 integration|集成|联调 e2e|end-to-end|端到端 smoke|冒烟
  benchmark|bench|基准
language: Python Go? Rust Java Kotlin Ruby PHP TypeScript JavaScript YAML JSON markdown|md makefile
  shell|bash|sh sql html swift
age: legacy|old|older|旧|老|遗留|旧版|存量 new|新|新的|新版|新增的
audience: public|公开|对外|external|外部 internal|private|内部|私有|对内
plan: free|免费 paid|premium|pro|付费
system: windows linux macos|mac
"""

# The same, but these also occur in passing, so only a claim's own words count.
ASPECTS = """
code: shipping|library-code|production-code|application-code|app-code|业务代码|生产代码 dependency
  test script cli
part: database Redis cache queue endpoint frontend docs admin metrics|指标 storybook
  debug|debugger|调试
medium: commit comment docs docstring log reply pr changelog frontend identifier|标识符 error email
  readme
element: variable function class constant file folder column table component branch endpoint field
  type
token: access refresh|刷新 reset session
direction: request response
operation: read add connect idle|空闲 upload download
treatment: store show log send commit return cache print
branch: feature release hotfix trunk
"""

# What is said of an entry is also said of the head.
IMPLIES = """
database: sql query PostgreSQL MySQL SQLite MongoDB table orm Prisma SQLAlchemy
network: http endpoint Fetch download url socket axios Requests
secret: password
pii: email phone address ssn
memory: allocate
edit: add remove refactor format migration fix
schema: column table migration index foreign
comment: todo docstring
print: log console.log println! fmt.println system.out.println dbg! var_dump puts
log: console.log
block: sleep sync time.sleep thread.sleep
sleep: time.sleep thread.sleep settimeout waitfortimeout
mock: monkeypatch magicmock jest.mock vi.mock Mockito
throw: panic
catch: try/catch try/except
handler: view
global: singleton
store: cache localStorage cookie disk
frontend: component page button template React Vue localStorage
text: label title message
show: return
css: Tailwind colour
docs: readme docstring
sql: query
test: unit e2e pytest Jest Vitest RSpec
ask: wait
size: upload
retention: keep store
dependency: lodash jquery axios Moment Zod pandas httpx Requests install
sleep: delay
start: run
git: commit push
wait: sleep
telemetry: stat
server-side: server
client-side: frontend
i/o: localStorage network log print store
publish: release
"""

# These say little alone: two claims must share more than them.
WEAK = """
add run file folder count default level set value line config message text data server service new
environment framework language tool state item entry step point place side check time name command
literal host manual above below job listen target required keep source mode statement logic layer
option form support object element
"""

# Verbs that mean little more than "use" when a rule forbids them.
VAGUE_VERBS = """
edit reply access connect query send open read start move apply import return store collect keep
wait
"""

# With one of these, naming a forbidden thing is obeying the rule.
UNDOING = "regenerate remove disable hide mask revert fix"

# Other words that tables and checks name. Listing them keeps their endings on.
PLAIN = """
puts offense complaint leak violation reject deny miss differ cause found reproduce false true fine
seed monorepo warehouse schedule encode base runtime bundle manager panic conventional stat shell
ssh sudo hard spell align ending tone faster slower smaller status engine router
"""

# To ask about a thing, or to report seeing it, is not to want it.
INQUIRING = """
find found search list explain describe review check investigate read audit see notic
"""
