# Model-written and model-labelled patterns for what the teachers get wrong or never see.
# Keys of `graded` lists run from -2 (1 star) to 2 (5 stars). "|" separates entries, and
# {name} draws one entry of that slot.
slots:
  thing: >-
    room|bed|bathroom|shower|kitchen|apartment|house|view|pool|location|neighborhood|parking|wifi|
    breakfast|food|coffee|menu|pizza|soup|steak|dessert|wine|service|staff|host|waiter|manager|
    driver|doctor|nurse|teacher|atmosphere|decor|music|price|value|delivery|packaging|shipping|app|
    update|website|interface|software|screen|display|battery|battery life|keyboard|trackpad|camera|
    sound|speaker|charger|cable|laptop|phone|processor|performance|customer service|support|
    warranty|fabric|fit|zipper|color|quality|design|story|plot|ending|acting|course|flight|seat|
    engine|car|game|scent|texture|taste|communication|checkin|reception|gym|elevator|size|setup
  things: >-
    rooms|beds|towels|pillows|sheets|staff|hosts|waiters|drinks|portions|dishes|desserts|prices|keys|
    speakers|graphics|photos|buttons|apps|instructions|seats|shoes|characters|amenities|facilities|fees
  device: >-
    laptop|phone|screen|battery|keyboard|trackpad|mouse|charger|app|software|wifi|printer|tv|remote|
    heater|shower|fan|elevator|lock|hard drive|camera|speaker|button|computer|tablet|website|fridge
  person: staff|host|waiter|waitress|manager|owner|receptionist|seller|driver|support team|technician|company|agent
  we: we|i|my wife and i|my husband and i|my friend and i|our family|the two of us
  when: >-
    last week|in june|in october|on monday|on a friday|last summer|this morning|yesterday|in 2019|
    over the weekend|for christmas|two months ago|around noon|at 3 pm|in early may|last year|in january
  span: one night|three nights|a week|4 days|five nights|a month|the weekend|2 weeks|a few days
  short: two days|a week|3 weeks|a month|2 months|one use|a few days|six months|the first day
  event: a conference|a wedding|work|school|a birthday|our anniversary|a business trip|my daughter|college|a concert|a gift
  dirt: >-
    hair|hairs|mold|mould|dust|crumbs|stains|bugs|ants|cockroaches|grime|mildew|cobwebs|trash|blood|
    cigarette butts|bed bugs|mouse droppings|dirt|rust|grease|someone else's hair
  surface: >-
    in the shower|on the floor|in the tub|on the towels|under the bed|on the pillows|in the fridge|
    on the carpet|on the walls|in the drain|on the plates|in my food|on the table|all over the bathroom|everywhere
  trouble: problems|issues|complaints|trouble|hassle|worries|difficulty|lag|noise|delays|surprises|regrets|glitches|crashes
  comfort: hot water|heating|towels|wifi|air conditioning|toilet paper|signal|instructions|response|refund|flavor|privacy|apology|help|backlight
  very: very|really|so|extremely|incredibly|super|absolutely|truly|totally|seriously
  bit: a bit|a little|slightly|somewhat|kind of|a tad|rather|on the whole a little
  be: was|is|was|is|seemed|felt|has been
  are: were|are
  better: >-
    better|cleaner|nicer|friendlier|easier|more helpful|more comfortable|faster|quieter|tastier|more convenient|
    kinder|fairer|smoother|simpler|fresher|softer|warmer|brighter|bigger|clearer|quicker|cheaper|more pleasant|more attentive
  worse: worse|dirtier|ruder|slower|noisier|less helpful|more disappointing|more uncomfortable|harder to use|more confusing
  wildly: terribly|awfully|insanely|ridiculously|crazy|damn|unbelievably|shockingly|frightfully|wicked|stupidly
  place: on the third floor|next to the lobby|at the back|on the left|in the basement|across the street|upstairs|in the box|under the seat
  space: room|bathroom|gym|pool|kitchen|shower|bed|lobby|closet|portion|trunk|table|elevator
  poky: tiny|small|very small|narrow|dark|cramped|stuffy|shabby|smelly|damp|crowded
  meal: breakfast|food|soup|coffee|steak|pizza|eggs|chicken|fries|rice|bread|dinner
  spoilt: cold|lukewarm|dry|burnt|tasteless|salty|oily|rubbery|undercooked|overcooked|watery|limited
  kindly: kind|warm|sweet|caring|patient|gracious|cheerful|knowledgeable|professional|accommodating
  sight: metro|beach|station|center|airport|old town|shops|campus|park
  ordinal: first|second|third|fourth|fifth
  relative: sister|brother|friend|son|daughter|mother|colleague|neighbor|boss|aunt
  best: best|nicest|cleanest|kindest|finest|greatest|tastiest|most comfortable|fastest|most helpful
  worst: worst|dirtiest|rudest|slowest|noisiest|most disappointing|least helpful|most uncomfortable

adjectives:
  2: >-
    excellent|amazing|fantastic|superb|perfect|outstanding|wonderful|awesome|great|brilliant|flawless|
    exceptional|terrific|fabulous|stunning|spotless|immaculate|delicious|gorgeous|phenomenal|lovely|stellar
  1: >-
    good|nice|pleasant|clean|comfortable|friendly|helpful|fast|quick|quiet|reliable|tasty|convenient|
    responsive|spacious|fresh|smooth|sturdy|easy|affordable|reasonable|accurate|attentive|intuitive|
    crisp|bright|solid|polite|snappy|tidy|safe|worth it|user friendly|impressive|welcoming|efficient
  0: ok|average|mediocre|so so|adequate|passable|acceptable|alright|ordinary|middling|just ok|hit or miss
  -1: >-
    slow|noisy|cramped|dated|bland|flimsy|uncomfortable|expensive|pricey|confusing|unreliable|laggy|
    sluggish|dim|weak|worn|stale|dusty|disappointing|poor|bad|buggy|glitchy|clunky|unresponsive|tired|
    inconvenient|annoying|late|unhelpful|soggy|greasy|musty|finicky|tinny|underwhelming|overrated|lacking
  -2: >-
    terrible|awful|horrible|disgusting|filthy|rude|useless|dreadful|appalling|atrocious|broken|
    inedible|unusable|unacceptable|defective|overpriced|pathetic|gross|abysmal|unbearable|dirty

# Frames for the adjectives above. `grades` gives the result for adjectives of -2, -1, 0, 1 and 2.
frames:
  - grades: [-2, -1.3, 0, 1.3, 2]
    text: >-
      the {thing} {be} {adj}|the {things} {are} {adj}|{adj} {thing}|{adj} {things}|{thing} {adj}|{adj}|
      i found the {thing} {adj}|the {thing} and {thing} {are} {adj}|it {be} {adj}|a {adj} {thing}|
      although the {thing} {be} {adj}|despite the {adj} {thing}|even with the {adj} {thing}|apart from the {adj} {thing}|
      i have never had such {adj} {thing}|never seen such a {adj} {thing}|the {thing} {be} {wildly} {adj}|what a {adj} {thing}|
      without a doubt the {thing} {be} {adj}|no doubt a {adj} {thing}|
      i can not believe how {adj} the {thing} {be}|the {thing} {be} nothing short of {adj}|
      not only was the {thing} {adj}|not to mention the {adj} {thing}|the {thing} {be} nothing but {adj}
  - grades: [-2, -1.7, null, 1.8, 2]
    text: the {thing} {be} {very} {adj}|{very} {adj} {thing}|{very} {adj}|the {things} {are} {very} {adj}
  - grades: [-1.2, -0.9, null, null, null]
    text: the {thing} {be} {bit} {adj}|{bit} {adj}|the {things} {are} {bit} {adj}
  - grades: [0.3, 0.8, null, -1.4, -0.9]
    text: >-
      the {thing} was not {adj}|the {thing} is not {adj}|the {things} {are} not {adj}|not {adj}|
      the {thing} was not very {adj}|not too {adj}|the {thing} is not that {adj}|not a {adj} {thing}|
      i would not call the {thing} {adj}|i did not find the {thing} {adj}|i do not think the {thing} is {adj}|
      the {thing} was not exactly {adj}|the {thing} was hardly {adj}
  - grades: [1, 1.2, null, -1.8, -1.5]
    text: >-
      the {thing} was not {adj} at all|the {things} {are} not {adj} at all|the {thing} is never {adj}|
      not at all {adj}|the {thing} was far from {adj}|the {thing} was anything but {adj}
  - grades: [null, null, null, -1.1, -1.1]
    text: >-
      the {thing} was supposed to be {adj}|i expected the {thing} to be {adj}|i wish the {thing} was {adj}|
      the {thing} used to be {adj}|the {thing} is not as {adj} as advertised|the {thing} is no longer {adj}|
      the {thing} was less than {adj}|the {thing} is not {adj} enough|i was hoping for a {adj} {thing}

graded:
  2: >-
    the {thing} could not be {better}|the {thing} could not have been {better}|could not ask for a better {thing}|
    {we} could not have asked for a {better} {thing}|you can not beat the {thing}|the {thing} can not be beaten|
    the {thing} is second to none|the {thing} was to die for|the {thing} is out of this world|the {thing} blew me away|
    i can not say enough about the {thing}|can not fault the {thing}|i can not recommend the {thing} enough|
    the {person} went above and beyond|the {person} went the extra mile|the {person} bent over backwards|the {person} was a star|
    the {person} is a gem|the {person} was an angel|the {thing} was unbelievable|the {thing} was the icing on the cake|the {thing} was heaven|
    the {thing} was the highlight|the {thing} ticks every box|the {thing} is a dream|the {thing} is the bomb|hats off to the {person}|
    the {person} went out of their way for us|the {person} could not do enough for us|
    nothing was too much trouble for the {person}|the {best} {thing} ever|by far the {best} {thing} i have had|
    hands down the {best} {thing}|without question the {best} {thing} around|i have never had a better {thing}|
    the {thing} is worth every penny|the {thing} exceeded my expectations|the {thing} was top notch|the {thing} rocks|
    the {thing} was spot on|i love the {thing}|love the {things}|the {device} works like a charm|the {thing} was a steal|
    the {thing} is insanely good|the {thing} is lightning fast|the {thing} is killer|10 out of 10|five stars for the {thing}|
    the {thing} never disappoints|i can not wait to come back|you will not regret it|could not be happier with the {thing}|
    the {thing} was ridiculously good|nothing to dislike|what is not to like|great bang for the buck|do not miss the {thing}
  1.3: >-
    no {trouble} with the {thing}|{we} had no {trouble} with the {thing}|no {trouble} at all|no {trouble} whatsoever with the {person}|
    never had any {trouble} with the {device}|i have not had any {trouble}|zero {trouble} so far|the {device} runs without {trouble}|
    the {thing} was not a problem|the {thing} was never an issue|can not complain about the {thing}|nothing bad to say about the {thing}|
    the {thing} did not disappoint|you can not go wrong with the {thing}|the {device} never crashes|the {device} does not lag|
    the {device} does not get hot|there was no {dirt} {surface}|not a speck of dust|the battery lasts all day|it lasts for days on one charge|
    it boots in seconds|it starts up in no time|the {person} replied within minutes|the {person} sorted it out right away|
    the {person} gave us a free upgrade|the {thing} does what it should|the {thing} was as described|it arrived ahead of schedule|
    only a few minutes walk from the station|steps away from shops and bars|close to everything|it will not break the bank|
    we did not have to wait|the {thing} was better than expected|the {thing} is above average|{kindly} {person}|the {person} {be} {kindly}|the {space} is huge|
    two minutes from the {sight}|a short walk to the {sight}|right next to the {sight}|soft bed|plenty of hot water|
    the {thing} hit the spot|the {thing} was up to scratch|
    the {thing} comes at no extra charge|thumbs up for the {thing}|the {thing} was not as bad as people say|
    i like the {thing}|the {device} works well|it had everything we needed|
    it handles everything i throw at it|we did not hear a thing at night|the price is right|the {thing} is a plus|i would buy it again
  0.7: >-
    the {thing} was not bad|not bad for the price|the {thing} is not too shabby|the {thing} does the job|the {thing} is good enough|
    the {thing} was fine|the {thing} is decent|the {thing} did not bother me|i do not mind the {thing}
  0: >-
    the {thing} was nothing special|the {thing} is neither good nor bad|the {thing} was nothing to write home about|
    mixed feelings about the {thing}|the {thing} is about what you would expect|three stars for the {thing}|the {thing} was standard
  -1: >-
    the {thing} could be {better}|the {thing} could have been {better}|the {things} should be {better}|i wish the {thing} were {better}|
    the {thing} needs work|the {space} {be} {poky}|{poky} {space}|the {meal} {be} {spoilt}|{spoilt} {meal}|miles from the {sight}|
    shame about the {thing}|too bad about the {thing}|pity about the {thing}|the {thing} is below average|
    the {thing} was not up to scratch|the {thing} missed the mark|the {thing} falls short|the {things} are quite expensive|expensive {things}|
    the {thing} needs updating|the {thing} could use some attention|the {thing} could do with a clean|
    the {thing} has seen better days|the {thing} leaves a lot to be desired|there is room for improvement in the {thing}|
    please fix the {device}|kindly repair the {device}|kindly look into the {thing}|please improve the {thing}|please do something about the {thing}|
    they should replace the {device}|you need to fix the {device}|it would be nice to have {comfort}|i would have liked a {better} {thing}|
    a {better} {thing} would help|the only downside is the {thing}|my one complaint is the {thing}|not a fan of the {thing}|
    the {thing} takes some getting used to|the {thing} is not the best|i have had better|i expected more from the {thing}|
    the {thing} was too small|the {thing} is too loud|too many ads|the {thing} was on the expensive side|the {thing} is not for me|
    it is a long way from the center|the walls are thin|the {device} gets hot|it comes with a lot of bloatware|i am not impressed with the {thing}
  -1.5: >-
    there was {dirt} {surface}|{we} found {dirt} {surface}|{dirt} {surface}|{dirt} {surface} and {dirt} {surface}|
    there was no {comfort}|no {comfort}|{we} never got any {comfort}|the {device} did not work|the {device} does not work|
    the {device} stopped working after {short}|the {device} died after {short}|the {device} keeps freezing|the {device} keeps crashing|
    the {device} will not turn on|the {device} will not connect|the {device} only lasted {short}|the {device} broke within {short}|
    the battery drains in an hour|the battery barely lasts 2 hours|it will not hold a charge|the cursor jumps around|the {device} takes forever to load|
    i had to restart the {device} again and again|i had to send the {device} back|i returned it|i can not log in|i can not get the {device} to work|
    we waited an hour for the {thing}|it took forever to get our {thing}|the {person} never replied|the {person} ignored us|the {person} hung up on me|
    the {person} would not help|the {person} refused to refund me|i was on hold for an hour|they charged me twice|the {thing} smelled of smoke|
    the {thing} is not worth the money|the {thing} looked nothing like the photos|we could hear everything next door|the {thing} fell apart|
    the {thing} never arrived|the {thing} costs an arm and a leg|i do not like the {thing}|the {thing} let us down|nothing but {trouble} with the {thing}|
    the {device} was leaking|the {device} was out of order|the {space} was closed the whole time|
    the {thing} had not been cleaned|i would not recommend the {thing}|i will not be back|so much for the {thing}
  -2: >-
    the {thing} could not be {worse}|the {thing} could not have been {worse}|the {thing} was the pits|the {thing} was a disgrace|
    the {thing} was a shambles|avoid the {thing} like the plague|the {person} could not care less|the {worst} {thing} ever|
    without a doubt the {worst} {thing} i have seen|i have never seen a worse {thing}|the {thing} was a joke|the {thing} is a nightmare|
    the {thing} is a rip off|the {thing} was a waste of money|i hate the {thing}|the {thing} sucks|the {thing} is garbage|the {thing} is a piece of junk|
    save your money|stay away from this {thing}|never again|do not bother with the {thing}|zero stars for the {thing}|one star for the {thing}|thanks for nothing

facts: >-
  {we} stayed for {span}|{we} stayed here {when}|{we} spent {span} there {when}|{we} arrived {when}|{we} came for {event}|
  {we} booked it for {span}|i bought this {device} {when}|i bought it for {event}|i ordered the {thing} {when}|{we} were in town for {event}|
  i use the {device} for {event}|i have had the {device} for {short}|{we} ordered the {thing} and the {thing}|{we} went there {when}|
  the {thing} is on the second floor|it comes with a {device}|there is a {thing} and a {thing}|{we} did not use the {thing}|{we} did not try the {thing}|
  i have not tested the {device} yet|i installed the {device} {when}|this is my first {device}|{we} took a taxi from the airport|{we} checked out {when}|
  {we} had a table for four|i paid by card|it was delivered {when}|the {device} is black|my last {device} was another brand|i am a student|
  here is my review|about the {thing}|the {thing}|{thing}|{things}|as for the {thing}|{we} drove up {when}|stayed {when}|visited {when} for {event}|i called the {person} {when}|
  the {thing} is {place}|our {thing} was {place}|my {relative} lives in the area|my {relative} has the same {device}|{we} visited my {relative} {when}|
  this was our {ordinal} visit|this is my {ordinal} order|it was my {ordinal} time there|my {relative} booked the {thing}|sent from my {device}|posted from my {device}|
  the {thing} is open from 8 to 6|the {thing} is served from 7 until 11|the {thing} starts at 9|{we} asked about the {thing}|{we} went to the {thing}|
  i was expecting a {adj} {thing}|{we} had read that the {thing} was {adj}|i was worried the {thing} would be {adj}|i was looking for a {thing}|
  the {thing} ?|what about the {thing} ?|review collected by the {person}|translated from the original|{we} paid for the {thing} in advance
