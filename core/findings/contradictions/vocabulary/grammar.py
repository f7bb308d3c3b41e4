"""Words that shape a claim. Both languages map to the same markers, so one parser serves both."""

# A head in capitals is a marker. A head of several words stands for each of them in turn.
MARKERS = """
NOT: not never no avoid stop quit nothing none nobody non omit refuse forget forbid forbidden banned
  ban prohibit disallow refrain out-of no-longer no-more no-need leave-out leave-off left-out
  discouraged is-deprecated are-deprecated unacceptable no-go ditch get-rid-of drop-the-idea
  stay-away steer-clear hold-off under-no-circumstances fail-review nowhere cut-out lose-the
  enough-with 不 不要 不用 不得 不准 不许 不能 不可 不可以 不应 不应该 不允许 不必 不需要 不再 禁止
  严禁 禁用 别 勿 切勿 请勿 避免 无需 无须 杜绝 绝不 省略 忘 忘记 忘了 停止 弃用 不想 别再 拒绝
NOT BECAUSE: banned-by forbidden-by rejected-by
NOT edit: read-only readonly untouched unchanged hands-off alone as-is as-it-is as-they-are frozen
  immutable 保持原样 保持不变 原样 不动 别动 不要动 不能动 不许动 不准动 冻结
NOT CLOSED: off-limits out-of-bounds stay-out-of keep-out-of keep-away-from keep-off
NOT commit: uncommitted
NOT type: untyped
NOT test: untested
NOT docs: undocumented
NOT auth: unauthenticated anonymous anonymously 匿名
NOT limit: unlimited unbounded
NOT MINE: myself ourselves human-job humans-only to-me for-a-human by-a-person by-a-human only-by-me
  i-will-handle 我自己 我来 由人工 由我
NOT ALLOW: is-not-allowed are-not-allowed is-not-permitted are-not-permitted not-acceptable
DENY: does-not did-not is-not are-not was-not were-not has-not have-not cannot can-not could-not
  will-not would-not unable not-yet not-all 没 没有 不是 未 尚未 还没 无法 并非 不了 不会 不到
  不通过
INSTEAD: instead-of rather-than in-place-of as-opposed-to 而不是 而非
OVER: over
WITHOUT: without 不经 未经
MUST: must should shall need require have-to has-to got-to ought ensure make-sure be-sure want
  prefer favour favor please let-us stick-to stick-with go-with remember belong 必须 需要 要 应 应该
  应当 请 务必 记得 须 得 优先 给我 确保 需 就用 沿用 要求
MUST required: required mandatory compulsory 必填
ALWAYS: always every each everything everywhere anywhere anything any ever no-exception from-now-on
  from-here-on going-forward throughout whenever across-the-board by-default at-all-times 总是 始终
  一律 统一 每 每个 每次 任何 永远 以后 今后 后面 一定 从现在起 都 均 一直 之后都
ALL: all whole entire full complete fully completely both 所有 全部 全量 整个 完整 全 完全 整套
ONLY: only solely exclusively sole nowhere-else nothing-else 只 仅 只能 只用 唯一 只准 只许
ALLOW: can may allow allowed permit permitted fine ok okay acceptable welcome feel-free free-to
  go-ahead freely 可以 允许 随便 随意 尽管 放心 可 没问题
IF: if in-case 如果 若 假如 要是 一旦
UNLESS: unless until till provided as-long-as otherwise depending whether where-possible
  where-you-can where-practical if-possible only-if when-possible only-when only-after 除非 直到
  否则 才 取决于 必要时
EXCEPT: except the-exception one-exception only-exception sole-exception the-one-exception
  exception-to apart-from other-than aside-from besides outside override exempt elsewhere else 除了
  除 例外 以外 之外 除外 其余
WHEN: when while during 时 时候 期间
BEFORE: before prior-to ahead-of 之前 前
AFTER: after once 之后 后
MAYBE: maybe might could would perhaps probably possibly consider optionally sometimes usually
  typically often guess unconfirmed unverified suspect hypothesis seem appear-to likely unsure
  not-sure not-know not-think not-see not-understand not-care not-mind no-idea wonder hope assume
  suppose either try suggest propose idea evaluate versus vs reportedly apparently 可能 也许 或许
  大概 考虑 通常 似乎 好像 猜 猜测 怀疑 估计 不确定 不知道 建议 是否 试试 尝试 未知 评估
  对比 要不要 能不能 是不是
EXAMPLE: bad-: wrong-: incorrect-: before-: 反例 e.g eg for-example example such-as for-instance
  imagine 例如 比如 示例 举例 譬如
SAID: say says said told quote claim wrote according-to 说 提到 写着 声称 据说
PAST: had down-from up-from was were used-to previously formerly originally earlier historically
  initially once-was ago at-first last-year 以前 原来 曾经 曾 过去 原先 最初 此前 原本 早期 之前是
  之前用
LATER: will going-to about-to plan-to plan-is planned next eventually later someday soon roadmap
  to-do upcoming let-me await expect 将 将会 计划 打算 下一步 接下来 待 准备 未来 稍后 目标 预计 等
  剩余 待办
LATER COLON: plan-: remaining-: pending-: goal-: todo-:
CHANGE: migrate-to migrate-from migration-to migration-from migrating switch downgrade replace swap
  convert move-to move-from move-off moving port-to increase lower decrease rename phase-out
  transition 迁移到 迁到 迁往 切换 切到 升到 降级 替换 换成 换到 改成 改为 改用 换用 调到 调成
  调整为 提高 降低 重命名
CHANGE upgrade: upgrade bump 升级
CHANGE edit: change-to
REVERSAL: scrap-that scratch-that second-thought change-my-mind change-of-plan change-of-heart
  never-mind-that forget-what-i-said forget-what forget-that forget-about forget-the ignore-what
  take-that-back take-it-back after-all disregard i-was-wrong on-reflection thinking-about-it belay
  算了 改主意 想了想 想了一下 收回 作废 当我没说 反悔 不对
ACTUALLY: actually instead anymore any-more wait go-back 其实 还是 等等 改回 换回
ONCE: this-once this-time one-off just-for temporarily temporary for-this-one 这次 这一次 临时 暂时
  破例 仅此一次 本次 know-the-rule despite-the-rule make-an-exception as-an-exception
YET: yet for-now
NOT YET: 先别 先不要 先不 暂不 暂时不要 暂时别
ALSO: also too as-well additionally in-addition another alongside plus 也 另外 同时 还要 再加 顺便
  此外
IS: is are am be been being has have there 是 为 有
NOW: now currently current already still today 现在 目前 当前 已 已经 了 仍 仍然 依然
ME: i 我
IT: it them 它 它们
IN: against in for inside within under on at into to from of by per 在 对于 里 中 到 于 从
USE: use with via through using plain 用 使用 采用 通过 基于 走 选用
AND: and & 和 与 及 以及 并 并且 且 、 跟
OR: or nor 或 或者
BUT: but however whereas though although then so therefore ; ； — – -- - ( ) （ ） -> → | 但 但是
  不过 然后 所以 而
BECAUSE: never-mind nevermind because since so-that in-order-to due-to which 因为 由于 以便 以免
  免得 为了 不然
COMMA: , ，
COLON: : ： =
ASKS: ? ？ 吗 呢 为什么 怎么 如何
LEAST: at-least minimum min or-newer or-later or-higher or-above or-more and-up and-above and-later
  and-newer + >= ≥ no-less-than fail-under floor 至少 最少 最低 以上 不低于 不少于 及以上 下限
MOST: at-most maximum max up-to no-more-than no-longer-than not-exceed never-exceed or-less or-fewer
  <= ≤ cap capped limit limited ceiling 最多 最大 上限 不超过 不得超过 不能超过 不要超过 以内 以下
  最长 限制 最高
ABOUT: about around roughly approximately nearly almost 约 大约 左右
"""

FILLER = """
a an the this that these those we you your our my me us they their its he she his her do does did
doing get got just really very simply even not-even directly straight straight-away right away here
so-far as like well btw hey hi ah oh hm hmm um facing entirely totally anyway thanks thank yes yeah
sure great good nice cool sorry please-note note-that important critical rule convention policy
style house guideline standard way thing stuff something some other such same own more less most
much many ones make made leave left stay go goes went gone take took taken give gave given let come
came follow apply-to handle manage managed work project repo repository codebase code app
application team agent assistant claude up down out turn auto back again first last existing proper
properly correct correctly bare raw simple pure manually by-hand hand yourself itself themselves
automatically silently explicitly strictly whatever where who than also-known etc i.e kind sort-of
bit little lot part case cases circumstance reason purpose concerned far related based written lives
sit sits reach available out-of-the-box no-matter no-problem no-worries one-of this-one that-one
the-one bother-with bother live as-needed remaining remain what how why this-week this-sprint
appear show-up of-any-kind at-all any-kind purely end single actual whatsoever under-any
immediately 把 的 地 吧 啊
呀 哦 嗯 嘛 哈 就 还 又 再 很 太 更 最 这 那 这个 那个 这些 那些 这里 那里 一个 一下 一些 个 些 我们
你 你们 他们 咱们 自己 本 该 此 其 之 所 被 让 给 向 对 以 上 下 内 来 去 着 过 会 能 做 进行 直接
项目 仓库 代码 工程 规范 约定 规则 风格 方式 东西 内容 相关 注意 重要 好 好的 行 先 手动 手工 自动
现有 已有 的话 遵循 遵守 按 按照 一起 即可 就行 就好 对了 情况 部分 地方 一点 处理 管理 表示 显得
使得 起来 出来 下来 还有 一样 这样 那样 什么 可是 于是 就是 只是 以为 认为 作为 成为 行为 团队 应用
其他 其它 一遍 正常 方便 出现 形式 私自 擅自 分别 特别 级别 区别 不同 不错 不断 不少 不管
"""

NUMBERS = """
0: zero
1: one
2: two twice
3: three
4: four
5: five
6: six
7: seven
8: eight
9: nine
10: ten
12: twelve
15: fifteen
20: twenty
30: thirty
50: fifty
60: sixty
90: ninety
100: hundred
"""

# The head is what is measured, and the unit's size.
UNITS = """
duration 0.001: ms millisecond millis msec 毫秒
duration 1: s sec secs second seconds 秒 秒钟
duration 60: m min mins minute minutes 分钟
duration 3600: h hr hrs hour hours 小时 个小时
duration 86400: d day days 天
duration 604800: week weeks 周
duration 2592000: month months 个月
duration 31536000: year years 年
size 1: byte bytes 字节
size 1024: kb kib ki
size 1048576: mb mib mi megabytes 兆
size 1073741824: gb gib gi gigabytes
percent 1: % percent
"""
