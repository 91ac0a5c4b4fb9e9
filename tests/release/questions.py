"""Commands and library calls whose figures a release has given. Add to these; never take away."""

ROLLS = """3d6;d%;4dF;2d{0,0,1,2};2d{1/2,-1,3};(d3)d6;2 of (d6 >= 5);4d6kh3;4d6kl2;5d6dl1dh1;2d(d4)
{d4+2d6}kh2;{2d6,d12}kh1;{d4,d6,d8}cs>=4;2d6ro<=2;d6rr1;4dFro(-1);d6!;3d6!>=5;2d6!!kl1;3d6!!kh2
3d6!kh2;3d4!dl1;8d6cs>=5;8d10cs>=7cf1;5d10cs>=7cs10;4d10!cs>=8;matching(5d6);matching(2d4+3d6)
matching(4d6kh3);max(d6, d4) // 2;max(d8!, d6!);min(d6, d8, d10);abs(d6 - d6);ceil(3d6 / 4)
floor(d20 / 3);3 <= d6 <= 5;d6 * d6;d6 / d4;-d6 + 7;2 * d6! + 1;d6! >= 14;d20 + 5 >= 15
d(66);5d10 >= 7
let r = d20 in (2d8 if r == 20 else d8 if r >= 12 else 0);let t = d4 in 3d4cs>=t
not d2 == 1 or d3 > 2
let r = 2d6 in r * r;let r = 4d6kh3 in r + (r >= 15);6 of 4d6kh3;(d6)d6cs>=4;5d6ro<=5;100d6
3d6kh1 == 6 and 3d6cs6 >= 2;20d10kh5;((10)d6cs>=3)d6cs>=4;max(6d6cs>=4 - 4d6cs>=5, 0);0d6 + 0.1"""
DIALECTS = {
    "roll20": "1d6r<2 1d6ro<2 3d6>4 d6!>4 4d6k3 4d6d1 d6!p d6!!5 3d6>3f1 {3d20+5}>21 {2d6,d8}k1",
    "foundry": "1d6r<2 1d6rr<2 3d6cs>4 d6x>4 d6xo 4d6k3 6d6cs>3df d6sf<3 3d6ms>12 3d6even d6min3",
    "avrae": "1d6ro<2 1d6rr<2 3d6>4 d6e6 4d6k3 4d6pl1 4d6kh3 d6ma4 2d6mi3 3d6rol1 3d6ra6",
}
ATTACK = "--attacks 3 --strength 4 --toughness 4 --damage 2/4"
OTHERS = f"""odds 'd6! - d6!' --depth 3
odds 'matching(3d4!)' --depth 2
odds '(n)d6 >= t' --set n=1..3 --set t=4,8,12
odds '2 red + 1 black' --game armageddon-war
odds '3 black + 2 green' --game armageddon-war --of hits --set strikes_per_hit=2
odds '2 red + readiness' --game armageddon-war --of acts_again --set counter_fire=1
odds '(d3) black' --game armageddon-war --of 'hits + d2'
odds '2 ability + 1 proficiency + 2 difficulty' --game genesys
odds '2 ability + 2 difficulty' --game genesys --of net_advantage
odds '3 attack + 2 hero' --game heroquest
odds '3 battle' --game memoir-44 --of armor_hits
odds '3 attack + 2 defence' --game x-wing
odds '3 attack + 2 defence' --game x-wing --of critical_damage --set attacker_focus=1
odds '4 attack + 3 defence' --game x-wing --set defender_focus=0,1
odds '2 ram + ladder' --game FORMAT_1
compare 2d6 d12
compare 'sword: 2d6' 'axe: d12' --goal 'result >= 10'
compare 'd4!' 'd6!'
compare 'd4!' 'd6!' --goal 'result >= 6'
compare 2d4 d8 d6+1 --goal 'result * result'
compare 2d6 d12 --goal 'result >= d12'
compare 2d6 d12 --goal 'result >= t' --set t=6..9
compare '(n)d6cs>=4' '(n)d6cs>=5 + 1'
compare 'a: (n)d{{0,0,1,1,1,2}}' 'b: (n)d{{0,2}}' --goal 'result >= 10'
compare 'a: 3 ability + 2 difficulty' 'b: ability + proficiency + 2 difficulty' --game genesys
compare 'n attack' 'n attack + 1 attack' --game x-wing
swap '3 black'
swap '3 black' --set second_target=1
swap '3 black' --set second_target=1 --set strikes_per_hit=2
swap '3 black' --goal 'hits >= 2'
swap '2 green'
swap '3 green' --set counter_fire=2
swap '3 red' --set counter_fire=2 --goal acts_again
swap '4 red' --set counter_fire=1 --set units=2 --set strikes_per_hit=3
swap '2 red + 1 black' --set strikes_per_hit=2 --set second_target=1
swap '1 black + 2 green' --set second_target=1 --goal 'hits + second_hits + may_move / 2'
swap '2 red' --goal 'hits + ready / 2' --set strikes_per_hit=2
swap '2 red' --goal 'hits + ready * (d6 >= 3)'
swap 'n red' --set n=1..3 --set strikes_per_hit=1,2
swap 'n black' --set second_target=1 --set strikes_per_hit=2
swap 'n red' --set strikes_per_hit=3
swap 'n green'
swap 'n red + 1 black' --set second_target=1
swap '2 ram + ladder' --game FORMAT_1
react {ATTACK}
react {ATTACK} --wounds 3
react {ATTACK} --wounds 1..9
react {ATTACK} --wounds 20
react {ATTACK} --wounds 5 --actions 2
react {ATTACK} --wounds 9 --actions 3 --in-reach
react {ATTACK} --wounds 12 --actions 4 --range 2
react {ATTACK} --actions 2 --goal damage
react {ATTACK} --wounds 6 --actions 2 --goal 'alive - reacted / 10'
react {ATTACK} --wounds 6 --goal 'alive + moved'
react {ATTACK} --wounds 4 --cover --no-dodge
react {ATTACK} --wounds 4 --reacted
react {ATTACK} --wounds 4 --no-action --actions 2
react {ATTACK} --wounds 4 --activated --crit-on 5
react {ATTACK} --wounds 7 --bonus-attacks 1 --bonus-strength -1 --bonus-damage 1
react {ATTACK} --wounds 7 --bonus-damage 0/1
react {ATTACK} --wounds 6 --also counter --attacker-wounds 2 --actions 2
react {ATTACK} --also counter-original --goal 'dealt - taken'
react {ATTACK} --wounds 4 --also take-cover --cover --range 12
react --attacks n --strength 4 --toughness 4 --damage 2/4 --wounds 3
react --attacks n --strength 5 --toughness 4 --damage 1/3
react --attacks 1..4 --strength 3 --toughness 4 --damage 2/5 --wounds 2,5
react --roster example --attacker emberling --target 'Fen Wardens: Lookout' --wounds 4
react --roster example --attacker 'soot slinger' --weapon missile --target 'marsh archer'
matchups --roster example --mine fen --enemy cinder
matchups --roster example --mine cinder --enemy fen --actions 2
formula '(n)d6'
formula '(n)d6!'
formula '(n)d6cs>=5 >= 2'
formula '(n)d6 >= k'
formula '(n)d20kh1'
formula '(n + 1)d6kl1 >= 3'
formula '(n)d{{0,1,1,2}} // 3'
formula 'n black' --game armageddon-war --of hits --set strikes_per_hit=2
games
games show armageddon-war
games show genesys
games show FORMAT_1
odds 'let r = 3d6 in highest(r) == 6 and count(r == 6) >= 2'
odds 'let r = 2d6 + d8 in lowest(r, 2) + sets(r, 2) + straight(r)'
odds 'wins(3d6, 2d6) + 10 * ties(2d6, 2d6)'
odds 'highest(cancel(3d6, 2d6))'
odds 'draw(7, 24 of 1, 36 of 0)'
odds 'matching(draw(5, 4 of 1..13))'
odds 'd6! > d6!'
odds 'round(2d6 / 4) + d6 % 3 + d3 ** 2'
odds '/r 1d20 + 5 [attack] # longsword'
odds '2 modifier' --game gloomhaven --set attack=3
odds '3 base + 2 skill + 1 gear' --of passes --goal '2 * passes - damage'
odds --game blood-bowl --set attacker_strength=4 --set team_reroll=1 --of turnover
odds --game warhammer-40k --set attacks=6 --set strength=5 --set damage_die=6 --set wounds=2
odds '3 attack + 2 defence' --game x-wing --set lock=1 --set evade_token=1
odds '2 red' --of pinned --set counter_fire=2
odds '2 blade + 2 guard' --game FORMAT_2
compare 3d6 '2d6 + d8' --goal 'matching(result) >= 2'
compare 'a: with sustained=1' 'b: with lethal=1' --game warhammer-40k --set toughness=8
compare '2d(n)kh1' 'd(n)+2'
compare '2 red' '3 black'
play 5d6 --rerolls 2 --goal 'straight(result) == 5'
play 3d6 --rerolls 2 --up-to 1 --rolled 1,4,6
play '3 attack + 2 defence' --game x-wing --set lock=1 --rolled hit,attack_focus,blank
play --game blood-bowl --set attacker_strength=4 --set team_reroll=1 --rolled push,push
swap '3 black' --need 2
layouts '1 green' --top 2
react {ATTACK} --wounds 9 --actions 2 --reactions 2 --mounted
react --roster example --attacker emberling --attacker slag --target peat --wounds 8
matchups --roster example --mine fen --enemy cinder --goal 'alive - reacted / 10'
formula '(n)d6kh3'
formula '((n)d6cs>=3)d6cs>=4'
formula '(n)d6cs>=5 == 2'"""

# For the files in cases/extending, which replace parts of each built-in game and take names that a
# later release may want. Each question is put to the game's file in format 1 and in format 2.
EXTENDING = {
    "armageddon-war": [
        "swap '2 green' --set counter_fire=1",
        "odds '3 black' --of 'pinned + hits'",
    ],
    "blood-bowl": [
        "odds",
        "odds '3 block' --of 'knockdown + attacker_frenzy' --set defender_strength=7",
    ],
    "genesys": [
        "odds '2 proficiency + 1 challenge' --of net_success",
        "odds '1 proficiency' --of success",
    ],
    "gloomhaven": [
        "odds '1 modifier'",
        "odds '2 modifier' --set disadvantage=1 --set more_plus_one=1",
    ],
    "heroquest": ["odds '3 attack + 2 monster'"],
    "memoir-44": ["odds '3 battle'", "odds '2 battle' --of armor_hits"],
    "warhammer-40k": ["odds", "odds --set lethal=1 --set feel_no_pain=5 --of 'slain + blast'"],
    "x-wing": ["odds '3 attack + 2 defence'", "play '2 attack + 1 defence' --goal critical_damage"],
    "year-zero": ["odds '2 base + 1 skill'", "play '2 base + 1 gear' --goal '2 * passes - damage'"],
}
STORED = [
    *(
        f"{question} --game extending/{game}-{format}"
        for game, questions in EXTENDING.items()
        for question in questions
        for format in (1, 2)
    ),
    "odds '2 heroic' --of 'successes + net_success' --game extending/genesys-1",
    "odds '3 base + 1 negative' --game extending/year-zero-2",
    "odds --game FORMAT_3",
    "odds 'ram then ram' --game FORMAT_3 --of wall",
    "play 5d6 --rerolls 2 --goal 'straight(result) == 5' --rolled 2,3,4,5,5 --next 2,3,4,5,3",
    "odds '2 attack + 2 defence with lock=1 then 2 attack + 2 defence' --game x-wing",
    "odds bolter --game warhammer-40k --profile 'bolter: attacks=2, skill=3+, damage=D3'",
    "odds --game risk --set attackers=5 --set defenders=3",
    "odds --game dnd-5e",
    "fight 2d6 --health 30",
    "fight d8 d6 --health 6 --together --rounds 3",
    "tune '(n)d(s)' --vary n=1..3 --vary s=4,6 --want 'result >= 8: 30%'",
    "anydice 'output [highest 3 of 4d6] output [explode d4]'",
    "odds 'let a = draw(2, 2 of 1..4) in let b = draw(2, rest(a)) in a > b'",
]

COMMANDS = [
    *STORED,
    *(f"odds -- '{roll}'" for roll in ROLLS.replace("\n", ";").split(";")),
    *(f"odds '{r}' --dialect {site}" for site, rolls in DIALECTS.items() for r in rolls.split()),
    *OTHERS.split("\n"),
]

CALLS = [
    "d(6).times(3)",
    "d(6).times(d(4))",
    "die(0, 0, 1, 2) + d(4) - 1",
    "Distribution({1: 2, 5: 3}) * d(3) / 2",
    "d(20) // d(3)",
    "-d(4)",
    "d(6).times(3).quantile(F(1, 4))",
    "d(6).times(3).at_most(9)",
    "d(10).condition(lambda v: v % 3).capped(7)",
    "d(6).map(lambda v: (v % 2, v > 4)).times(2)",
    "d(20).then(lambda hit: d(8).times(2) if hit == 20 else d(8) if hit >= 12 else 0)",
    "die(Symbols(a=2), Symbols(a=1, b=1), Symbols()).times(3).map(lambda roll: roll.a - roll.b)",
    "die(Symbols(a=2), Symbols(b=1)) + die(Symbols(c=1), Symbols())",
    'die("red", "red", "blue")',
    "keep({d(6): 4}, highest=3)",
    "keep([d(4), d(6), d(8), d(8)], lowest=2)",
    "keep({d(6): 5}, drop_highest=1, drop_lowest=2)",
    "keep({explode(d(6)): 2}, highest=1)",
    "reroll(d(6), [1, 2])",
    "reroll(d(6), (1, 2), times=2)",
    "reroll(d(6), lambda v: v < 3, times=None)",
    "explode(d(6))",
    "explode(d(10), range(9, 11), depth=2)",
    "explode(d(4)).times(3).at_least(15)",
    "explode(d(6)).condition(lambda v: v > 2)",
    "explode(d(6)).map(lambda v: v >= 10)",
    "count({d(10): 5}, lambda v: v >= 7, less=1)",
    "count([d(6), d(8)], (5, 6))",
    'count({die("red", "blue", "blue"): 3}, "blue")',
    "matching({d(6): 5})",
    "matching([d(4), d(6), d(6), d(8)])",
    "sorted_dice(lambda a, b: sum(x > y for x, y in zip(a, b)), {d(6): 3}, {d(6): 2})",
    "sorted_dice(lambda dice: dice, [d(2), d(3)])",
    "rounds(4, lambda n: n - die(0, 1), until=lambda n: n == 0)",
    "rounds(2, lambda n: n + die(-1, 1, 1), until=lambda n: n in (0, 5))",
    "rounds(0, lambda n: n + d(4), until=lambda n: n >= 5, most=3)",
    "rounds(d(3), lambda n: n + d(2), most=2)",
    'odds("3 attack + 2 defence", game="x-wing", settings={"attacker_focus": 1})',
    'compare({"a": d(6).times(2), "b": d(12)}, lambda total: total >= 10)',
    'compare(["2d6", "d12", d(8) + 2])',
    'compare({"a": die(Symbols(hit=2), Symbols()), "b": die(Symbols(hit=1, stun=1))}, '
    '"hit + stun")',
    'compare(["(n)d6", "(n)d4 + 3"])',
    'swap("3 black", settings={"second_target": 1})',
    'swap("2 red + 2 black", goal="hits >= 3")',
    'swap("n black", settings={"second_target": 1})',
    "react(attacks=3, strength=4, toughness=4, damage=(2, 4), wounds=5, actions=2)",
    'react(attacks=4, strength=3, toughness=4, damage="1/3", also=["counter"])',
    'react(attacks="n", strength=4, toughness=4, damage="2/4", wounds=3)',
    'formula("(n)d{0,0,1,1,1,2} >= 3").at(2)',
    'formula("(n)d6 >= k").at(3, 11)',
    "grid(lambda n, t: d(6).times(n).at_least(t), n=range(1, 4), t=[4, 8])[2, 8]",
    "abs(2 @ d(6) - 7) % 3",
    "Distribution({0: F(1, 3), 2: F(1, 2)}).standard_deviation()",
    "(explode(d(6)) - explode(d(8))).at_least(1)",
    'count(deck({"land": 24, "spell": 36}).draw(7), "land")',
    "keep([deck([1, 1, 2, 5]).draw(2), d(4)], highest=2)",
    "tally(lambda top, face, a, b: top or face * (a > b), {d(6): 2}, {d(6): 1})",
    'solve(3, lambda n: {"stop": 0, "roll": die(-5, n - 1)} if n > 0 else {}, abs).score',
    'play("4d6", rerolls=1, goal="matching(result)").score',
    'load_game("armageddon-war").dice["red"].times(2).map(lambda roll: roll.strike)',
    'formula("2d(s)kh1").at(s=20)',
    'formula("(n)d10cs>=t").at(4, t=8)',
    "sorted_dice(lambda a, b: a > b, *deck([1, 1, 2, 3, 5]).deal(2, 2))",
]
