"""Synonyms and a Chinese-English glossary. The head is the term that each entry becomes."""

VERBS = """
add: write wrote create include put insert introduce attach append carry contain pull-in bring-in
  addition 加 加上 添加 新增 增加 写 编写 创建 新建 引入 带 带上 包含 附上 补 补上 加入 放 放在 放到
  建
edit: modify modification change touch alter update rewrite rewrote tweak patch overwrite adjust
  rewritten overwritten mess-with 改 修改 改动 动 编辑 更改 变更 更新 碰 重写 调整 覆盖
remove: took ripped gone need-to-go has-to-go must-go delete deletion removal drop erase wipe purge
  strip destroy truncate rip-out take-out clear eliminate 删 删除 删掉 移除 去掉 清空 清除 清理 销毁
  去除 拿掉
run: ran execute invoke call launch kick-off trigger rerun 跑 运行 执行 调用 调
read: look-at inspect 读 读取 查看 看
show: shown display render expose reveal surface visible 显示 展示 暴露 呈现 露出
store: save persist storage hold held 存 存储 保存 存放 持久化 存到 存入 落库 入库 保留 存在
log: logger logging logs 日志 打日志 记录 记日志 打到日志
print: println printf 打出 打印 输出
ask: check-with check-in-with confirm confirmation approval approve permission consent sign-off
  go-ahead-from say-so tell-you agree 问 询问 确认 同意 征得 征求 批准 许可 请示 审批 问我
commit: check-in checked-in version-control source-control 提交
found: 发现
push: ship 推 推送 推到
force push: force-push 强推
force: --force forcibly 强制
merge: land 合并 合入 合到
rebase: 变基
amend: --amend
stage: 暂存
stash: 贮藏
reset: 重置
revert: undo roll-back rollback 回滚 撤销 还原
deploy: deployment roll-out rollout 部署 上线
publish: npm-registry 发包
release: 发布 发版
install: installation reinstall 安装 装 装好
build: built compile compilation rebuild 构建 编译 打包
lint: linter linting 静态检查 代码检查
format: formatter formatting reformat 格式化 格式
typecheck: type-check type-checker typechecker 类型检查
test: spec suite test-suite test-case testing 测试 用例 测试用例
mock: stub fake 模拟 打桩
retry: retries attempt 重试
cache: memoize memoise 缓存
validate: validation sanitize sanitise verify verification 校验 验证
throw: threw thrown 抛 抛出
catch: caught rescue 捕获
swallow: suppress silence ignore 吞 吞掉 忽略
return: respond 返回
send: sent 发 发送 发给
open: 打开 开
start: boot spin-up 启动 起
restart: reboot 重启
kill: terminate shut-down 杀 杀掉 停掉
sort: order ordering 排序 排列 排
name: naming 命名 名 名字 名称
indent: tab-width tab-size indentation 缩进
wrap: 换行 折行
import: 导入
export: 导出
upload: 上传
download: 下载
encrypt: encryption 加密
hash: 哈希
mask: redact obfuscate anonymize anonymise 脱敏 打码 掩码
hardcode: hard-code hard-coded 硬编码 写死
generate: autogenerate auto-generate codegen 生成 自动生成
regenerate: 重新生成
refactor: restructure 重构
fix: repair resolve 修 修复 修好 解决
query: queries 查 查询
allocate: allocation malloc alloc 分配
paginate: pagination 分页
translate: translation localize localise i18n 翻译 国际化
explain: explanation 解释
summarize: summarise summary recap 总结
reply: answer talk speak chat conversation communicate 回复 回答 对话 交流 沟通
review: 评审 审查 审核
sign: signature 签名
pin: 锁定 固定
connect: connection 连 连接
access: 访问
apply: applied
enable: turn-on switch-on activate 启用 开启
disable: off turn-off switch-off deactivate 关闭 关掉 停用
hide: hidden 隐藏
move: 移动 移到 挪
split: separate separately break-up 分开 单独 拆 拆分
block: 阻塞
sleep: 休眠
round: 四舍五入 取整
search: 搜索
notify: notification 通知
mutate: mutation in-place
inherit: inheritance subclass 继承
skip: bypass 跳过 绕过 略过
keep: retain kept preserve maintain 保持 留着 留下 沿用
abort: halt bail fail-fast 中止 终止
wait: 等待
discard: throw-away 丢弃 丢掉 扔掉
compress: gzip 压缩
minify: minified
copy: duplicate 复制 拷贝
share: 共享 共用
reuse: 复用
register: sign-up signup 注册
redirect: 跳转 重定向
filter: 过滤 筛选
group: 分组
concatenate: concat concatenation interpolate interpolation f-string 拼接
escape: 转义
parse: 解析
assert: assertion 断言
abbreviate: abbreviation 缩写 简写
apologize: apologise apology 道歉
deprecate: deprecation 废弃
monitor: 监控
"""

NOUNS = """
dependency: npm-package npm-module dependencies dep package library lib third-party crate gem 依赖
  包 库 第三方 依赖包
comment: 注释
docstring: doc-comment jsdoc javadoc 文档字符串 文档注释
docs: doc documentation document 文档
readme: readme.md
changelog: changelog.md release-note change-log 更新日志 变更日志 发布说明
commit message: commit-msg commit-subject 提交信息 提交说明 提交消息 提交记录
message: msg 消息 信息 提示
pr: pull-request merge-request mr prs 合并请求
branch: 分支
trunk: main master 主分支 主干
tag: 标签
history: 历史
hook: pre-commit 钩子
coauthor: co-authored-by co-author attribution 署名
database: db datasource datastore 数据库 主库
schema: table-structure 表结构
table: 表 数据表 表格
column: 列
field: property attribute 字段 属性
row: record 行记录
migration: migrate 迁移 迁移文件 迁移脚本
index: indices 索引
foreign key: fk 外键
primary key: pk 主键
transaction: 事务
data: 数据
secret: credential api-key apikey private-key 密钥 凭证 凭据 秘钥 私钥
password: passwd 密码 口令
token: 令牌
session: 会话
user: customer 用户 客户
account: 账号 账户
email: e-mail mail 邮件 邮箱
phone: phone-number mobile-number 手机号 手机号码 电话
address: 地址
money: price amount currency monetary 金额 价格 货币 钱
payment: 支付 付款
invoice: 发票
timestamp: datetime date time 时间戳 时间 日期
timezone: time-zone zone tz 时区
request: req 请求
response: 响应
body: bodies payload 请求体 正文
header: 请求头
endpoint: route api apis 接口 端点 路由
handler: controller 控制器 处理器
callback: webhook 回调
error: exception failure 错误 异常 报错
warning: warn 警告 告警
stacktrace: stack-trace traceback backtrace 堆栈 调用栈
function: func method helper fn 函数 方法
class: 类
variable: var 变量
constant: 常量
parameter: argument param arg 参数
component: widget 组件
module: 模块
interface: 接口定义
type: 类型
type hint: type-annotation 类型注解 类型标注 类型提示
file: 文件
folder: directory directories dir 目录 文件夹
path: 路径
config: configuration setting conf cfg 配置 设置 配置文件
environment: env 环境
environment variable: env-var 环境变量
lockfile: lock-file 锁文件
script: npm-script 脚本
command: 命令
loop: 循环
recursion: recursive 递归
thread: 线程
worker: 工作进程
process: 进程
job: task 任务
queue: 队列
lock: mutex 锁
global: 全局
interrupt: isr irq interrupt-handler 中断
semicolon: semi 分号
emoji: emojis 表情 表情符号
oxford: serial-comma oxford-comma
trailing: 尾随 末尾 结尾
comma: 逗号
quote: 引号
image: picture img 图片 镜像
button: 按钮
page: screen 页面 页
list: 列表
dialog: modal popup 弹窗 对话框
form: 表单
colour: color 颜色
theme: 主题
font: 字体
icon: 图标
spacing: padding margin 间距
animation: animate 动画
inline: 内联 行内
css: stylesheet styling 样式
text: string copy wording 文案 文本 字符串 文字
title: heading 标题
link: 链接
login: logged-in sign-in signin 登录
auth: authentication authenticate authorization 认证 鉴权
admin: 管理员 后台
network: internet 网络 联网 外网
container: 容器
cluster: 集群
service: 服务
server: 服务器
report: 报表 报告
feature: 功能
flag: toggle 开关
bug: 缺陷
input: 输入
result: 结果
output: out-dir outdir dist-dir 输出目录 产物
topic: 主题名
bucket: 存储桶
domain: hostname 域名
snapshot: 快照
fixture: 夹具
backup: back-up 备份
compatible: compatibility backward-compatible backwards-compatible backward-compatibility
  backwards-compatibility 兼容 向后兼容 兼容性
telemetry: analytics tracking 埋点 遥测
licence: licensed license 许可证
ci: pipeline workflow 流水线 持续集成
port: 服务端口 端口 端口号
version: 版本 版本号
region: location-constraint 区域 地域
timeout: time-out times-out timed-out deadline 超时 超时时间
ttl: expire expiry expiration lifetime valid validity lifespan max-age cookie-age maxage 过期 有效期
  过期时间 失效
retention: 保留期
interval: period frequency 间隔 周期
length: width long wide columns col character char chars len 长度 宽度 字符 个字符
line length: print-width 行宽 行长
line: 每行 单行
size: 大小 容量
count: number num times 数量 次数 个数 次 数 条
pool: 池
connect pool: 连接池
batch: bulk 批量 批次 批
coverage: cov 覆盖率
threshold: 阈值
replica: instance pod 副本 实例
memory: ram heap 内存
rate: 频率 速率 限流
concurrency: concurrent 并发
level: 等级
default: 默认
prefix: 前缀
language: 语言
framework: 框架
state: 状态
tree: working-tree worktree working-copy working-directory 工作区 工作树
remote: origin upstream 远程 远端
reference: usage occurrence call-site caller 引用 调用点
vulnerability: vulnerabilities cve advisory 漏洞
conflict: 冲突
pass: ✅ ✓ ✔ passing succeed success successful successfully happy cleanly 测试通过 成功 跑通 全绿
green: 绿 绿色
red: 红色
optional: 可选 选填 非必填
https: tls ssl
generated: auto-generated autogenerated 生成的
closed: close
problem: 问题
issue: 议题
order id: 订单号
purchase: 订单
learning rate: lr 学习率
entry: entry-point entrypoint 入口
listen: 监听
点: 点钟
凌晨: 早上 上午
investigate: 排查
describe: description 描述 说明
implement: implementation 实现
define: definition 定义
structure: 结构
performance: 性能
safe: secure security 安全
strict: 严格
reversible: 可回滚 可逆
pipe: 管道
fail: unrelated is-down flaky failing broken break broke crash 失败 挂 挂了
clean: 干净
finish: done finished completed 完成 完毕 搞定 好了
healthy: health 健康 正常运行
ready: 就绪
identical: match matches 一致 相同 吻合
works: work-now working-now 生效
pii: personal-data personal-information 个人信息 敏感信息 敏感数据 隐私
ticket: issue-number issue-id jira 工单 单号 工单号
source: src 源码 源文件
statement: 语句
logic: 逻辑
business: 业务
layer: 层
mode: 模式
option: 选项
support: 支持
object: 对象
machine: laptop computer 机器 本机
anyone: anybody everyone everybody 所有人 任何人
infrastructure: infra 基础设施
resource: 资源
volume: 数据卷
view: 视图
template: 模板
label: 标签文字
sidebar: 侧边栏
menu: 菜单
chart: graph plot 图表
draft: 草稿
cart: 购物车
product: 商品 产品
stock: inventory 库存
refund: 退款
coupon: 优惠券
avatar: 头像
sms: 短信
captcha: verification-code otp 验证码
audit: 审计
role: 角色
tenant: 租户
null: nil nullable 空值
enum: 枚举
magic: 魔法
wildcard: star-import 通配符
regex: regexp regular-expression 正则 正则表达式
reflection: 反射
singleton: 单例
ternary: 三元 三目
pointer: 指针
generic: 泛型
decorator: annotation 装饰器 注解
procedure: stored-procedure 存储过程
join: 联表 连表
bullet: bullet-point 列表项
key: 键
id: ids
keyword: 关键字 关键词
system: 系统
root: root-user superuser 根
event: 事件
model: 模型
real: live-api 真实 真的
guest: visitor 游客 访客
credit card: card-number 卡号 银行卡号
pinyin: 拼音
todo: fixme
"""
