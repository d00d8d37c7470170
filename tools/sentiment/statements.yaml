# Model-written and model-labelled review clauses, mostly from fields that the corpora lack, and
# mostly with no telltale word. Grades are as in phrases.yaml, and `fact` judges nothing.
computers and phones:
  2: >-
    wakes the instant I lift the lid|colors pop and blacks are deep|I am blown away by how quick it is|typing on it is a joy|
    it flies through big spreadsheets|ten hours unplugged and still going strong|photos look razor sharp even at night|
    you get a ton of machine for the money|this thing screams|light as a feather|silky smooth scrolling|runs circles around my old one|
    they shipped a replacement overnight, no questions asked|I only wish I had switched sooner|it has never once frozen on me|
    the best money I have spent all year|everything just works|text is crystal clear|so much faster than what I had before|
    built like a tank|I love how thin it is|blazing fast|I was up and running in five minutes|wow, what a display
  1.2: >-
    I get about nine hours per charge|it stays cool on my lap|the fan is barely audible|programs open right away|plenty of storage for my photos|
    it came with hardly any junk installed|the keys have a nice amount of travel|no lag with twenty tabs open|it fits easily in my bag|
    I can read it outdoors|charges to full in under an hour|it found my printer by itself|the gestures quickly became second nature|
    no more viruses to worry about|I no longer carry the charger around|the learning curve was smaller than I feared|more than enough power for school work|
    handles video editing without breaking a sweat|cheaper than anything comparable|you get a lot for three hundred dollars|has all the ports I need|
    the backlight helps when I work at night|it survived a drop onto tile|still going after four years|tech support walked me through it|
    they fixed it for free|it gets me through a full day of classes|the speakers are surprisingly loud|the touch screen is a handy extra|
    it does everything I need it to|I have yet to see it slow down|adding memory was a breeze|the new system is easier than I expected|
    starts in about ten seconds|streams movies without a hitch|glare is not an issue|I got it on sale, which made it even better|
    the price was hard to pass up|much lighter than my previous one|a full size number pad is a nice touch|it does not feel cheap|
    the picture is clear from any angle|never drops the connection|games run at high settings|my old machine was slow and this one is not|
    it is small enough to take anywhere|low price|long battery life|no bloatware|quick boot time|lots of memory|very little heat
  0: >-
    battery life is about average|the screen is fine for documents, nothing more|speed is what you would expect at this price|
    the speakers are so so|it is neither fast nor slow|the webcam is passable|the system takes a while to learn but is ok
  -1: >-
    I only get three hours out of it|the bottom gets uncomfortably warm|the fan kicks in all the time|you have to press the keys quite hard|
    the pointer drifts when my palm brushes it|it takes minutes to boot|the screen washes out unless you sit dead center|I miss having a disc drive|
    only two ports|the keys are not lit|it came stuffed with trial programs|I spent an hour removing junk|the plastic flexes when I pick it up|
    it picks up every fingerprint|the speakers are too quiet for a movie|it struggles with more than a few tabs|not meant for gaming|
    the new menus make no sense to me|I much preferred the old version|the cord is too short|the arrow keys are tiny|heavier than it looks|
    it stutters on video|half the storage is already used up|I had to buy a separate mouse|office is only a trial|the hinge feels loose|
    it should be brighter|updates take ages|the reflections make it hard to see|it is hard to tell left click from right click|
    for this much money I expected more|I keep hitting the wrong key|the resolution is low|it drops wifi now and then|short battery life|
    I had to turn off tapping to be able to type|some of my programs will not run on it|the memory cannot be upgraded|not enough ram|
    I am still trying to figure out where everything is|it is a bit of a pain to set up|the price is steep|I could have paid less elsewhere
  -1.7: >-
    the screen went black after a week|it shuts itself off at random|I get a blue screen every day|the motherboard failed just after the warranty ended|
    three keys have already come off|it will not charge unless I wiggle the plug|lines appeared across the display|the hinge cracked|
    I lost all my files|they kept it for six weeks and sent it back the same|they told me it was not covered|I was passed between five departments|
    nobody at the help line could answer a simple question|they wanted two hundred dollars just to look at it|it locks up whenever I open a browser|
    the pad clicks on things by itself|it skips letters as I type|dead on arrival|this is my third replacement|it overheats and powers down|
    it only works while plugged in|I had to reinstall everything twice|it crawls|it is now an expensive paperweight|I sent it back the next day|
    the drive started clicking and died|they blamed me for the damage|still waiting for the call back they promised|error messages pop up constantly|
    the battery swelled up|it will not wake from sleep|it would not recognize my card|the sound cuts out|I will never buy this brand again|
    I had to pay for the shipping myself|I have called them four times about the same thing|the charger melted|it takes ten minutes to open a file
  fact: >-
    it has eight gigs of memory|I mostly use it for email and browsing|I came from a desktop|it runs the latest version|I picked the silver one|
    I bought it for my son to take to college|the box has a charger and a leaflet|I plugged it in and turned it on|I downloaded another browser|
    I compared several models first|I contacted the manufacturer|I am not a gamer|I write for a living|it is the fifteen inch model|
    I have owned it since spring|I connect it to a monitor at work|I will update this review later|I have always used the other system|I opened the settings
apps and services:
  2: >-
    this app changed how I study|finally an app that gets it right|I use it every single day and love it|worth every cent of the subscription|
    the developers really listen|a lifesaver when traveling|so intuitive that my grandmother uses it|I am hooked|it has saved me hours every week|
    they resolved it in one call and followed up|the smoothest switch I have ever made|keep up the good work
  1.2: >-
    syncs across my devices in seconds|no ads|works offline too|the free version has all I need|the last update fixed the crash|
    it hardly touches the battery|signing up took two minutes|the money was in my account the same day|I got through to a human right away|
    no hidden fees|cancelling was painless|the reminders keep me on track|my claim was paid within a week|they kept me updated at every step|
    the engineer turned up on time|it takes up very little space|everything is where you expect it|dark mode is a welcome addition|
    they refunded me without a fuss|it has not gone down once|my bill went down by a third|the parcel came a day early|they beat every other quote
  -1: >-
    please bring back the old layout|it needs a search function|I wish I could sort by date|most features are behind a paywall|
    an ad after every level|it keeps asking me to rate it|notifications come late|it eats my battery|why does it need my contacts|
    too many steps to do a simple thing|the font is too small to read|it logs me out every day|there is no way to export my data|
    the price went up again|you can only reach them by chat|the delivery window is all day|it used to be so much better|
    the tracking never updates|add an undo button please|they keep sending me emails|it takes three days for a transfer to clear
  -1.7: >-
    it closes as soon as I open it|stuck on the loading screen|the update wiped my progress|the code never comes|I paid and got nothing|
    they took money after I cancelled|my account was locked for no reason|uninstalled|I keep getting the same canned reply|
    three weeks and still no refund|the driver left it in the rain|it says delivered and I have nothing|nobody showed up|
    we have been without internet for five days|they lost my paperwork twice|it is impossible to cancel|my emails go unanswered|
    they doubled the premium without telling me|I would give zero if I could|this is a scam|the box was crushed and half empty|it signs me in to a blank page
  fact: >-
    I installed it last month|I am on the annual plan|I use it on my tablet|I have been a customer for six years|I sent them a message|
    I ordered on a Tuesday|I switched from another provider|my order number is in the email|I filled in the form online|I rang to change my address
goods:
  2: >-
    fits like a glove|I get compliments every time I wear it|I went back and bought three more|cuts through anything like butter|
    my skin has never looked better|my kids have not put it down|it looks even better in person|I do not know how I lived without it|
    I sleep like a baby on it|it paid for itself in a month|my dog goes crazy for these|it is like walking on clouds
  1.2: >-
    true to size|it held its shape after many washes|no blisters after ten miles|kept me dry in a downpour|it went together in twenty minutes|
    all the holes lined up|it picks up all the pet hair|I can barely hear it running|the parts go in the dishwasher|it heats up in a minute|
    a little goes a long way|it does not irritate my skin|it lasts all day without smudging|no chemical smell|nothing sticks to it|
    it keeps coffee hot until lunch|the pockets are deep enough for a phone|does not leak|it folds flat for storage|my back no longer hurts|
    it stays put|the color matches the picture|no wobble at all|it blocks out most of the noise|they stay in my ears when I run|
    I get fifty miles to the gallon|plenty of room in the back|it starts every time, even in winter|it has only needed oil changes|it grips the road in snow
  0: >-
    the material is about what I paid for|it works, I guess|it tastes like any other brand|not great, not terrible|I could take it or leave it
  -1: >-
    runs two sizes small|the fabric is see through|it shrank in the first wash|the sleeves are too long|it pinches at the toe|
    the color is nothing like the picture|smaller than I expected|the instructions are only pictures|it is a chore to clean|it slides around on the counter|
    it leaves streaks|the scent is gone in an hour|I saw no difference after a month|it takes up half the counter|the lid does not close properly|
    batteries are not included|they fall out of my ears|it sags in the middle|the refills cost more than the machine|it drinks fuel|
    a lot of road noise on the highway|the trunk barely fits a stroller|the blind spots are huge|my cat will not touch it|the bag was mostly air|
    it tastes of nothing|way too sweet|it rattles|it scratches easily|it pills after one wear|it is hard to open
  -1.7: >-
    the seam split the first time I wore it|the sole came off in a week|it leaked all over my bag|the handle snapped|two screws and a leg were missing|
    it gave me a rash|it started smoking|the coating peels into the food|it rusted within days|it arrived shattered|clearly used and repackaged|
    it went straight in the trash|it was past its date|it made my dog sick|the transmission went at thirty thousand miles|it has been in the shop five times|
    it left me stranded on the highway|this is a fake|it quit on the second use|my hair started falling out|it tore as I took it out of the box
  fact: >-
    I usually wear a medium|I ordered the blue one|I have dry skin|it comes in a pack of six|we use it twice a week|I drive about forty miles a day|
    it is made of cotton|I washed it in cold water|I bought it to replace an older one|it takes two batteries|I mix it with milk|my daughter is four
books, films, games and courses:
  2: >-
    I could not put it down|I stayed up all night to finish it|I laughed until I cried|the twist left me speechless|it will stay with me for years|
    I did not want it to end|it had me on the edge of my seat|I have sunk two hundred hours into it|I learned more here than in a year of college
  1.2: >-
    the characters feel like real people|it pulls you in from the first page|I never saw the ending coming|the two hours flew by|
    hard ideas are explained step by step|the exercises make it stick|the controls feel tight|lots of replay value|I have already ordered the sequel|
    the tutor answers every question|it never talks down to you|no pay to win
  -1: >-
    it drags in the middle|I saw the ending coming a mile away|I did not care about any of the characters|it could have been half as long|
    full of typos|it gets repetitive after an hour|the examples are out of date|he just reads the slides|the camera fights you|
    the dialogue is wooden|it skips over the basics|over in three hours|I kept checking my watch
  -1.7: >-
    I gave up after three chapters|we walked out halfway|I want those hours back|the servers are always down|a bug ate my save|I learned nothing|it put me to sleep
  fact: >-
    it is the second in the series|it is set in wartime France|I read it for my book club|I play on console|there are twelve lessons|I listened to the audio version
travel and care:
  2: >-
    they treated us like family|we felt right at home|she thought of everything|we woke up to a view of the sea|you could eat off the floor|
    I slept better than I do at home|we have already booked for next year|we did not want to leave|it melted in my mouth|I am still dreaming about the ribs|
    they surprised us with cake and a card|he stayed late to make sure I was all right|I did not feel a thing|even better than the pictures|a home away from home
  1.2: >-
    we landed ahead of time|plenty of legroom|our bags were waiting for us|I was seen right away|she took the time to listen|he explained all my options|
    I never felt rushed|they fit me in the same day|there is never a wait for the machines|they let us check in early|they held our bags for us|
    the subway is right around the corner|we could walk everywhere|we always found a spot to park|she answered within minutes|the door code worked first time|
    the kitchen had everything we needed|lots of hot water|we never heard the neighbors|they left us snacks and water|exactly as pictured|
    we felt safe walking at night|we were seated right away|our glasses were never empty|the portions are huge|we left full for under twenty dollars|
    lots of choice for vegetarians|you can actually hold a conversation|they remembered our names|they moved us to a quieter room at once|
    the traffic did not bother us|far enough from the bars to be quiet|half the price of the hotels nearby|breakfast is included|free parking|the room was ready when we arrived|
    small but it had all we needed|they took it off the bill|the shuttle runs every ten minutes|rooms are cleaned every day|I would not hesitate to stay again
  0: >-
    the room was basic but did the job|the usual continental spread|a typical chain hotel|the food was edible|fine for one night|prices are in line with the area
  -1: >-
    my knees touched the seat in front|they charge for everything|we sat on the runway for an hour|I waited forty minutes past my appointment|he barely looked at me|
    half the machines are out of order|you can hear every footstep upstairs|the mattress sagged|we looked out on a brick wall|the shower was a trickle|
    there was nowhere to put a suitcase|you really need a car|we circled for ages to park|the photos must be years old|one towel for two people|
    it took a day to get an answer|we had trouble finding the key|three flights of stairs and no lift|the carpet needs replacing|wifi costs extra|
    we had to ask three times for water|the tables are on top of each other|we had to shout over the music|I left hungry|twelve dollars for a tiny glass|
    the fries were cold|it needed salt|they were out of half the menu|they rushed us out|the pool was closed|bring earplugs|the room was not ready until five|
    the area felt sketchy after dark|the curtains let the light in|breakfast was the same every day|the pillows were flat|not a smile from anyone
  -1.7: >-
    they lost my luggage|the flight was cancelled with no explanation|we missed our connection because of them|I was billed for tests I never had|
    I left in more pain than I came with|we did not sleep a wink|I woke up covered in bites|the sheets had not been changed|the toilet overflowed|
    they gave our room away|we were locked out at midnight|she cancelled the day before|money went missing from our room|the heat never came on|
    it reeked of cigarettes|we left after one night|the chicken was raw in the middle|we were both sick all night|they forgot our order|
    she rolled her eyes at us|tables that came after us were served first|they added things to the bill|he argued with us in front of everyone|they kept our deposit
  fact: >-
    we flew out on Sunday morning|I had a window seat|I went in for a checkup|my doctor referred me|we had a room on the fifth floor|we booked through an agency|
    we never met the host|we did not eat at the hotel|we were visiting our son|I had the fish and she had the pasta|we sat outside|we asked for the bill|
    it is a two bedroom flat|we were a party of six|we got in late at night|I went down to the desk|we spent most of the day out|this was our second trip to the city
