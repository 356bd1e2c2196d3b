# Kinds of business, and the look and wording that suit each. The first trade is for anything unknown.
#
# words name a trade; hints do so only when no trade's words match. Plurals match by themselves.
# colours are primary, secondary and accent; without them the theme's own are used.
# An entry is "title | text | icon". Entries, steps, tips and questions are placeholders, for sections that were asked for.
# Headlines and intros are not, so they must be true of any such business: no ages, awards, promises or prices.

families:
  - &service
    theme: clear
    motif: shapes
    type: LocalBusiness
    action: Get in touch
    invite: Send a few lines about what you have in mind.
    about: Say who is behind {name}, how it began and what matters most in the work.
    offer: Services
    offerKind: features
    views: [At work, A closer look, Behind the scenes, The details]
    steps:
      - Get in touch | Describe what you need, in as much or as little detail as you like.
      - Talk it through | Go over the options, the timing and the cost.
      - Get started | Agree on a plan and set a date.
    questions: ["How do I get started?", "What does it cost?", "How long does it take?"]
  - &shop
    <<: *service
    theme: garden
    type: Store
    invite: Looking for something in particular? Send a message.
    about: Tell the story of {name}. How did the shop begin, and how do things earn their place on the shelves?
    offer: In the shop
    offerKind: products
    views: [In the shop, A closer look, On the shelves, New arrivals]
    steps: ["Have a look | Browse and see what catches your eye.", "Ask away | Send a message about anything you are unsure of.", "Make it yours | Arrange your order."]
    questions: ["Do you deliver?", "Can I reserve something?", "What about returns?"]
  - &food
    <<: *shop
    type: Restaurant
    motif: table
    invite: Planning a visit, or have a question about the menu? Send a message.
    about: Tell the story of {name}. Who is in the kitchen, and where do the recipes come from?
    offer: Menu
    offerKind: menu
    views: [At the table, From the kitchen, A closer look, The room]
    questions: ["Do I need to book?", "Can you cater for allergies?", "Do you take large groups?"]
  - &health
    <<: *service
    motif: care
    type: MedicalClinic
    action: Request an appointment
    invite: Ask a question, or suggest a few times that would suit you.
    about: Introduce {name}, the people that patients will meet and the approach to care.
    offer: Treatments
    views: [Reception, The practice, A closer look, The waiting room]
    steps:
      - Ask for an appointment | Send a message with the times that suit you.
      - Talk it through | Bring your questions and anything that worries you.
      - Decide together | Hear the options before choosing what comes next.
    questions: ["Are you taking new patients?", "What happens at a first visit?", "How do fees and insurance work?"]
  - &beauty
    <<: *health
    theme: ceremony
    motif: salon
    type: HealthAndBeautyBusiness
    about: Introduce {name}, the people behind it and what a visit feels like.
    offer: Services
    views: [The space, A closer look, The tools, The details]
    questions: ["Do I need to book ahead?", "How long does an appointment take?", "What if I need to cancel?"]
  - &active
    <<: *service
    theme: poster
    motif: track
    type: SportsActivityLocation
    action: Ask about a first session
    invite: Say where you are starting from and what you would like to try.
    about: Introduce {name}, the people who teach here and what a first session is like.
    offer: Classes
    views: [The space, Warming up, In session, The details]
    steps: ["Say hello | Share your experience and your goals.", "Try a session | Come along and see how it feels.", "Find your rhythm | Choose the times that fit your week."]
    questions: ["Can beginners join?", "What should I bring?", "Do I need to book?"]
  - &advice
    <<: *service
    theme: counsel
    motif: columns
    type: Organization
    action: Request a consultation
    invite: Outline your situation in a few lines, leaving out anything confidential.
    about: Introduce {name}, its background and the clients it works with.
    questions: ["What happens at a first meeting?", "How are fees set?", "What should I prepare?"]
  - &trade
    <<: *service
    motif: houses
    type: HomeAndConstructionBusiness
    action: Request a quote
    invite: Describe the job, where it is and when you need it done.
    steps: ["Describe the job | Send a few lines about what needs doing.", "Get a quote | See what is involved before you decide.", "Set a date | Choose a time for the work."]
    questions: ["Which areas do you cover?", "How do quotes work?", "How soon can you start?"]
  - &creative
    <<: *service
    theme: studio
    type: Organization
    action: Start a project
    invite: Describe the project, the timing and what you hope it will do.
    about: Introduce {name} in a few sentences. What is the background, and what kind of work is most welcome?
    views: [Featured project, Recent work, A study, In progress]
    questions: ["How does a project begin?", "How is the work priced?", "How far ahead should I ask?"]
  - &product
    <<: *service
    theme: studio
    motif: interface
    type: Organization
    invite: Ask a question, or describe what you would use it for.
    about: Explain the problem that {name} solves, and who is building it.
    offer: Features
    views: [Overview, A closer look, In use, Settings]
    steps: ["Set it up | Describe the first thing that a new user does.", "Make it yours | Describe how it fits into their day.", "See the result | Describe what they get out of it."]
    questions: ["Who is it for?", "How do I get started?", "What happens to my data?"]
  - &learning
    <<: *active
    theme: clear
    motif: books
    type: EducationalOrganization
    action: Ask about lessons
    invite: Say who the lessons are for and what they would like to learn.
    offer: Lessons
  - &stay
    <<: *service
    theme: garden
    motif: landscape
    type: LodgingBusiness
    action: Ask about dates
    invite: Send your dates and the size of your party.
    about: Describe {name}, its setting and the people who welcome guests.
    offerKind: products
    views: [The view, Morning, Close by, The details]
    questions: ["How do I book?", "What should I bring?", "What if my plans change?"]
  - &cause
    <<: *service
    theme: garden
    motif: landscape
    type: NGO
    action: Get involved
    invite: Would you like to take part, or to know more? Send a message.
    about: Explain why {name} exists, who it is for and how it began.
    offer: What we do
    views: [Together, Out and about, At work, A closer look]
    steps: ["Say hello | Send a message about what interests you.", "Come along | Meet the people involved.", "Take part | Find the way of joining in that suits you."]
    questions: ["Who can take part?", "How can I help?", "Where do you meet?"]
  - &event
    <<: *cause
    theme: poster
    motif: sound
    type: Organization
    headline: "{name}"
    action: Register interest
    invite: Leave your details and any questions.
    about: Describe {name}, who it is for and why it is worth the trip.
    offer: What to expect
    questions: ["How do I get there?", "Is the venue accessible?", "What should I bring?"]

trades:
  - <<: *service
    label: ""
    theme: studio
    type: Organization
    headline: "{name}"
    intro: Take a look around, see what is on offer and get in touch.
    photo: calm workspace
    offer: What we offer
    entries: ["Main offer | Describe the thing that most people come for. | star", "Speciality | Describe what sets it apart. | sparkles", "On request | Describe what else can be arranged. | message-circle"]

  # Shops
  - <<: *shop
    label: Plant shop
    words: [plant, houseplant, garden centre, garden center, plant nursery, succulent, terrarium, bonsai]
    motif: botanical
    headline: Make room for something green
    intro: Find a plant that suits your light, your space and your routine at {name}.
    photo: houseplants
    offer: Featured plants
    views: [Leaf by leaf, On the windowsill, New growth, Pots and soil]
    entries: ["Monstera | Bold split leaves for a bright corner. | leaf", "Snake plant | Upright, sculptural and forgiving of low light. | sprout", "Pilea | Round, coin-like leaves for a desk or a shelf. | leaf"]
    tips: ["Start with the light | Notice where the sun falls through the day, then choose a plant for that spot.", "Water by touch | Feel the soil first. Most houseplants like the top layer to dry between drinks.", "Let it drain | Use a pot with a hole, and empty the saucer so that roots can breathe."]
  - <<: *shop
    label: Florist
    words: [florist, flower, floral design, floristry, bouquet]
    theme: ceremony
    motif: floral
    headline: Flowers for what words leave out
    intro: For a celebration, a thank-you or the kitchen table, begin with {name}.
    photo: flower bouquet
    offer: Flowers
    entries: ["Hand-tied bouquets | Gathered stems, ready for the vase. | flower", "Weddings and events | Flowers for the whole occasion. | heart", "Seasonal arrangements | The colours of the month. | sun"]
    tips: ["Trim the stems | Cut them at an angle before they go into water.", "Change the water | Fresh water every other day keeps flowers longer.", "Keep them cool | Choose a spot away from radiators and ripening fruit."]
  - <<: *shop
    label: Bookshop
    words: [bookshop, bookstore, book shop, book store, bookseller, library, comic]
    theme: counsel
    motif: books
    colours: ["#6b2737", "#7d9488", "#d1a054"]
    headline: Your next favourite book is waiting
    intro: Come to {name} with a title in mind, or with nothing but time.
    photo: bookshop shelves
    offer: On the shelves
    entries: ["Fiction | Stories to get lost in. | book-open", "Non-fiction | Lives, places and ideas. | globe", "For children | First books and lasting favourites. | smile"]
  - <<: *shop
    label: Ceramics studio
    words: [pottery, ceramic, potter, ceramicist, stoneware, homeware, candle, glassblowing]
    hints: [craft, handmade, maker]
    motif: pottery
    colours: ["#9c4a2b", "#8fa39a", "#e0b278"]
    headline: Objects to live with
    intro: Discover the shapes, textures and colours of {name}.
    photo: handmade homeware
    offer: The collection
    entries: ["For every day | Pieces to reach for each morning. | coffee", "For the home | Something for the shelf or the table. | house", "For giving | Small things with character. | gift"]
  - <<: *shop
    label: Clothing shop
    words: [clothing, fashion, apparel, streetwear, menswear, womenswear, thrift, tailor, shoe, sneaker, dressmaker]
    theme: studio
    colours: ["#23201e", "#c9b8a8", "#c4553b"]
    headline: Wear what feels like you
    intro: Find the piece that pulls everything together at {name}.
    photo: clothing rail
    offer: The collection
    entries: ["New in | The latest arrivals. | shirt", "Everyday | The pieces that go with everything. | shopping-bag", "Accessories | The finishing touch. | gem"]
  - <<: *shop
    label: Jeweller
    words: [jeweller, jeweler, jewellery, jewelry, goldsmith, silversmith, watchmaker]
    theme: ceremony
    motif: floral
    colours: ["#6f5426", "#a9b3a6", "#dcc08a"]
    headline: Small things that mean a great deal
    intro: Find a piece to mark the moment at {name}.
    photo: fine jewellery
    offer: The collection
    entries: ["Rings | For promises and for every day. | gem", "Necklaces | To wear alone or layered. | sparkles", "Earrings | From quiet to bold. | star"]
  - <<: *shop
    label: Record shop
    words: [record shop, record store, vinyl, guitar shop, music shop, music store]
    theme: poster
    motif: sound
    colours: ["#ffb03a", "#5d6b8a", "#e4572e"]
    headline: Find your next obsession
    intro: Take your time at {name}, and leave with something to play loud.
    photo: vinyl records
    entries: ["New arrivals | The latest through the door. | music", "Classics | The ones that never leave. | star", "Rare finds | Worth the dig. | search"]
  - <<: *shop
    label: Farm
    words: [farm, orchard, grocer, greengrocer, grocery, butcher, deli, delicatessen, honey, beekeeper, apiary, cheese, farmers market]
    motif: landscape
    colours: ["#47622b", "#b5c48a", "#dd9a35"]
    headline: Good food starts here
    intro: See what {name} has for your table this season.
    photo: farm produce
    offer: Produce
    entries: ["In season | What is at its best right now. | sprout", "For the pantry | Things to keep and come back to. | wheat", "To give | A taste to take to someone else. | gift"]
  - <<: *shop
    label: Toy shop
    words: [toy, board game, game store, game shop, sweet shop, candy]
    theme: playful
    headline: Come in and play
    intro: Find something to grin about at {name}.
    photo: colourful toys
    entries: ["New arrivals | Fresh out of the box. | package", "Old favourites | Loved for a reason. | heart", "Gifts | For birthdays and just because. | gift"]
  - <<: *shop
    label: Shop
    hints: [shop, store, boutique, brand, market]
    words: [gift shop, antique, skincare, cosmetic, soap, stationery, pet shop, pet store]
    motif: pottery
    headline: Find something you will want to keep
    intro: Take a look around {name} and see what catches your eye.
    photo: independent shop interior
    entries: ["New arrivals | The latest additions. | sparkles", "Favourites | A good place to begin. | heart", "Gifts | For someone else, or for you. | gift"]

  # Food and drink
  - <<: *food
    label: Café
    words: [cafe, coffee, coffeehouse, espresso bar, roaster, roastery, tea room, tearoom, tea house, teahouse, tea shop, brunch, juice bar]
    type: CafeOrCoffeeShop
    motif: coffee
    colours: ["#6b3f2a", "#a9b59a", "#e09f52"]
    headline: Slow down, one cup at a time
    intro: Make {name} the good part of your morning, or the pause in your afternoon.
    photo: cafe cup table
    views: [The first cup, At the counter, A seat by the window, Something sweet]
    entries: ["House favourite | The cup to start with. | coffee", "Seasonal special | Something for this time of year. | sun", "Something cold | For warmer days. | droplet", "Something sweet | To go alongside. | croissant"]
    tips: ["Keep it fresh | Store coffee and tea airtight, away from light and heat.", "Mind the water | Use fresh water, a little off the boil.", "Change one thing | Adjust the amount or the time, then taste again."]
  - <<: *food
    label: Bakery
    words: [bakery, baker, bakehouse, patisserie, boulangerie, sourdough, cake, cupcake, pastry, bagel, doughnut, donut, bread]
    type: Bakery
    motif: bakery
    colours: ["#8a4a1f", "#d8b384", "#c8553d"]
    headline: Follow your nose
    intro: For breakfast, for the table or for no reason at all, there is {name}.
    photo: bakery bread pastries
    offer: From the oven
    offerKind: products
    views: [Out of the oven, On the counter, Flour and time, The crumb]
    entries: ["Loaves | For toast, soup and sandwiches. | wheat", "Croissants | Best with a hot drink. | croissant", "Cakes | By the slice or for the occasion. | cake"]
  - &restaurant
    <<: *food
    label: Restaurant
    words: [restaurant, bistro, brasserie, steakhouse, fine dining, supper club, sushi, izakaya, eatery, gastropub]
    hints: [kitchen, grill, food]
    theme: supper
    action: Request a table
    headline: Pull up a chair
    intro: Bring good company to {name}, and take your time over the menu.
    photo: restaurant dish
    entries: ["To begin | A first plate, to share or to keep. | utensils", "House speciality | The dish to come for. | chef-hat", "Seasonal plate | What is good right now. | leaf", "To finish | Leave a little room. | cake"]
  - <<: *restaurant
    label: Italian restaurant
    words: [pizzeria, pizza, trattoria, osteria, italian restaurant, pasta]
    hints: []
    theme: garden
    colours: ["#a52a22", "#7f9c63", "#eab54e"]
    headline: Come hungry, stay a while
    photo: italian food table
  - <<: *restaurant
    label: Mediterranean restaurant
    words: [lebanese, moroccan, persian restaurant, turkish restaurant, greek restaurant, taverna, tapas, mezze, falafel, middle eastern, mediterranean]
    hints: []
    motif: tiles
    headline: A table made for sharing
    photo: mezze table
  - <<: *restaurant
    label: Street food
    words: [food truck, street food, taco, taqueria, burger, barbecue, bbq, diner, ramen, noodle, takeaway, fried chicken, sandwich, dumpling, fish and chip]
    hints: []
    theme: poster
    colours: ["#ffc233", "#3f8f7a", "#ef4b2f"]
    action: Get in touch
    headline: Bring your appetite
    intro: See what is cooking at {name}, and find out where to get it.
    photo: street food
  - <<: *food
    label: Ice cream shop
    words: [ice cream, gelato, gelateria, dessert, chocolate, chocolatier, bubble tea, frozen yogurt]
    theme: playful
    motif: shapes
    colours: ["#b8285f", "#8fd6c4", "#ffcf56"]
    headline: There is always room for a treat
    intro: The hardest part of a visit to {name} is choosing.
    photo: colourful dessert
    offer: Flavours
    entries: ["The classic | Where everyone starts. | star", "The seasonal one | Here for a while. | sun", "The rich one | For serious cases. | heart", "The surprise | Go on. | sparkles"]
  - &bar
    <<: *food
    label: Bar
    words: [cocktail, wine bar, pub, speakeasy, tavern, wine shop, winery, vineyard, distillery, whisky, jazz club]
    hints: [bar, lounge, wine]
    theme: supper
    motif: bottles
    type: BarOrPub
    headline: Stay for one more
    intro: Find your glass, and your corner, at {name}.
    about: Tell the story of {name}, the people behind it and what they love to pour.
    photo: bar glasses bottles
    offer: Drinks
    views: [At the bar, The pour, On the shelf, The room]
    entries: ["House signature | The one to try first. | wine", "A classic | Just as you remember it. | star", "Seasonal pour | For this time of year. | leaf", "Alcohol-free | All of the occasion. | droplet"]
  - <<: *bar
    label: Brewery
    words: [brewery, brewing, taproom, craft beer, brewpub, cidery, microbrewery]
    hints: []
    theme: poster
    colours: ["#f2a93b", "#5f7a61", "#d1512d"]
    headline: See what is pouring
    photo: craft beer taps
    offer: On tap
  - <<: *food
    label: Caterer
    words: [catering, caterer, private chef, personal chef, meal prep]
    action: Request a quote
    headline: You gather the people
    intro: Talk to {name} about the food for your next occasion.
    invite: Send the date, the place and the number of guests.
    photo: catering table
    offer: Catering
    offerKind: products
    entries: ["Celebrations | For the days that matter. | cake", "Work events | From lunches to launches. | briefcase", "Private dinners | Around your own table. | utensils"]

  # Health and beauty
  - <<: *health
    label: Dental practice
    words: [dentist, dental, dentistry, orthodontist, orthodontic]
    type: Dentist
    motif: dental
    headline: Feel good about your smile
    intro: Whether it has been six months or much longer, start with a conversation at {name}.
    photo: bright dental clinic
    entries: ["Check-ups | A regular look at teeth and gums. | search", "Hygiene and cleaning | Care for the places a brush misses. | sparkles", "Fillings and repairs | Attention for worn or damaged teeth. | shield-check"]
    tips: ["Brush twice a day | Take two minutes, with a fluoride toothpaste.", "Clean between | Floss or small brushes reach what a toothbrush cannot.", "Ask early | Have pain or bleeding looked at rather than waiting."]
  - <<: *health
    label: Clinic
    words: [doctor, medical, gp, physician, pediatrician, paediatrician, dermatologist, optician, optometrist, pharmacy, midwife, doula, podiatrist, audiologist, home care, care home]
    hints: [clinic, health, surgery]
    colours: ["#1c5fa8", "#9cc7e8", "#f2a97e"]
    headline: Care begins with a conversation
    intro: Find out how {name} can help, and how to arrange a visit.
    photo: bright clinic
    offer: Services
    entries: ["First consultation | Time to talk about what you need. | message-circle", "Ongoing care | Follow-up as things change. | heart-pulse", "Advice | Answers to everyday questions. | lightbulb"]
  - <<: *health
    label: Physiotherapy
    words: [physiotherapy, physiotherapist, physio, physical therapy, physical therapist, chiropractor, chiropractic, osteopath, sports injury]
    colours: ["#17695a", "#9ad1bd", "#f29e5c"]
    headline: Get back to what moves you
    intro: Tell {name} what hurts, and what you would like to do again.
    photo: physiotherapy stretching
    entries: ["Assessment | A close look at how you move. | search", "Treatment | Sessions shaped around your goal. | activity", "Rehabilitation | Strength and confidence, step by step. | dumbbell"]
  - <<: *health
    label: Therapy practice
    words: [therapist, psychotherapist, psychotherapy, counsellor, counselor, counselling, counseling, psychologist, life coach, nutritionist, dietitian]
    hints: [therapy, wellness, wellbeing]
    theme: garden
    motif: stones
    colours: ["#4a6660", "#b4c5b8", "#d9a583"]
    headline: A place to start talking
    intro: You do not need to have it all worked out before you contact {name}.
    about: Introduce {name}, with training, approach and what a session is like.
    photo: calm room armchair
    offer: Ways to work together
    questions: ["What happens in a first session?", "How often would we meet?", "What does it cost?"]
    entries: ["First conversation | See whether it feels like a fit. | message-circle", "Individual sessions | Regular time that is yours. | heart", "Online sessions | From wherever you feel at ease. | globe"]
  - <<: *health
    label: Veterinary practice
    words: [vet, veterinary, veterinarian, animal hospital, animal clinic]
    type: VeterinaryCare
    motif: paws
    headline: For the ones who cannot say where it hurts
    intro: Bring your questions, and your pet, to {name}.
    photo: vet with dog
    offer: Services
    entries: ["Health checks | A nose-to-tail look. | stethoscope", "Vaccinations | Protection through every age. | shield-check", "Dental care | For teeth and gums. | smile"]
  - <<: *service
    label: Pet care
    words: [dog groomer, dog grooming, pet grooming, groomer, dog walker, dog walking, pet sitter, pet sitting, kennel, cattery, dog trainer, dog training, doggy daycare, dog daycare]
    hints: [dog, cat, pet, puppy]
    theme: playful
    motif: paws
    colours: ["#0f6f73", "#ffa98f", "#ffd05b"]
    action: Request a booking
    invite: Tell us about your pet and the dates you have in mind.
    headline: Here for the wagging tails
    intro: Introduce your best friend to {name}.
    photo: happy dog
    entries: ["First visit | Time to sniff around and say hello. | paw-print", "Regular care | A routine to look forward to. | calendar", "Little extras | Because they deserve it. | heart"]
  - <<: *beauty
    label: Hair salon
    words: [hair, hairdresser, hairstylist, hairdressing]
    hints: [salon, stylist]
    motif: salon
    headline: Leave feeling like yourself
    intro: A trim, a new colour or a fresh start. Bring your ideas to {name}.
    photo: hair salon
    entries: ["Cut and finish | A shape that suits your days. | scissors", "Colour | From subtle to entirely new. | palette", "Styling | For the occasion. | sparkles"]
  - <<: *beauty
    label: Barbershop
    words: [barber, barbershop]
    theme: poster
    colours: ["#e0b35c", "#55626b", "#c2412d"]
    motif: salon
    headline: Take a seat. Leave sharp.
    intro: Your next cut starts in the chair at {name}.
    photo: barber shop
    entries: ["Haircut | Clippers, scissors or both. | scissors", "Beard trim | Shaped and tidied. | ruler", "Shave | Close and unhurried. | droplet"]
  - <<: *beauty
    label: Beauty studio
    words: [nail, beauty, lash, brow, makeup, make-up, esthetician, beautician, facial]
    motif: floral
    headline: Time that is just for you
    intro: Choose a treatment, and make an hour at {name} your own.
    photo: beauty salon
    offer: Treatments
    entries: ["Signature treatment | The one to begin with. | sparkles", "Quick refresh | For a busy day. | clock", "Special occasions | For when it matters most. | gem"]
  - <<: *beauty
    label: Spa
    words: [spa, massage, massage therapist, massage therapy, sauna, acupuncture, reiki, bathhouse]
    motif: stones
    colours: ["#4d6458", "#b7c4b1", "#d8b79a"]
    headline: Leave the day at the door
    intro: Set some time aside, and breathe out at {name}.
    photo: calm spa
    offer: Treatments
    entries: ["Unwind | For a mind that will not settle. | moon", "Restore | For a body that has worked hard. | droplet", "The long pause | When an hour is not enough. | leaf"]
  - <<: *beauty
    label: Tattoo studio
    words: [tattoo, tattoo artist, tattooist, piercing]
    theme: poster
    motif: floral
    colours: ["#f0523f", "#6b7280", "#e8d9b5"]
    headline: Make it permanent
    intro: Bring {name} an idea, a sketch or just a feeling.
    invite: Describe the idea, the size and the placement.
    photo: tattoo studio
    entries: ["Custom work | Drawn from your idea. | pen-tool", "Flash | Ready when you are. | zap", "Cover-ups | A new start for old ink. | layers"]
    tips: ["Keep it clean | Wash gently, with clean hands.", "Leave it be | Do not scratch or soak it while it heals.", "Follow your artist | Their instructions come before any general advice."]

  # Sport and learning
  - <<: *active
    label: Yoga studio
    words: [yoga, pilates, meditation, barre, tai chi, breathwork]
    theme: garden
    motif: stones
    colours: ["#5a6446", "#c3c7a8", "#d68f6a"]
    headline: Come as you are. Breathe.
    intro: Make a little space in your week with {name}.
    photo: yoga studio light
    entries: ["Foundations | The basics, at an easy pace. | sprout", "Flow | Movement that follows the breath. | waves", "Restore | Slow, quiet and supported. | moon"]
  - <<: *active
    label: Gym
    words: [gym, fitness, crossfit, personal trainer, personal training, boxing, kickboxing, martial art, karate, jiu-jitsu, judo, dojo, bootcamp, weightlifting, climbing, bouldering]
    headline: Show up. Get stronger.
    intro: Wherever you are starting from, the next session at {name} is the one that counts.
    photo: gym training
    offer: Training
    entries: ["Beginners | Learn the basics properly. | target", "Group sessions | Work hard in good company. | users", "One to one | Coaching around your goal. | dumbbell"]
  - <<: *active
    label: Sports club
    words: [running club, run club, cycling club, football, soccer, tennis, padel, rugby, cricket, basketball, golf, rowing, sports club, skate]
    theme: clear
    colours: ["#17603a", "#9fd0a8", "#f5c044"]
    action: Ask about joining
    headline: Better when you do it together
    intro: Find your pace, and your people, at {name}.
    photo: outdoor sport team
    offer: Sessions
    entries: ["Newcomers | An easy way in. | smile", "Training | Build it week by week. | activity", "Social | The part that comes after. | users"]
  - <<: *active
    label: Water sports
    words: [surf, surfing, diving, dive, scuba, sailing, kayak, kayaking, paddleboard, swim, swimming, boat, fishing, kitesurfing]
    theme: clear
    motif: waves
    colours: ["#0b6285", "#7fd0d6", "#ff9d5c"]
    headline: See you on the water
    intro: First time or hundredth, plan your next outing with {name}.
    photo: ocean waves
    offer: Sessions
    entries: ["First time | Start with the basics. | sun", "Next level | Build on what you know. | waves", "Groups | Bring your friends. | users"]
  - <<: *learning
    label: Dance school
    words: [dance, ballet, salsa, tango, drama school, acting]
    theme: playful
    motif: sound
    headline: It starts with one step
    intro: Find a class at {name}, and see where it takes you.
    photo: dance studio
    offer: Classes
    entries: ["Beginners | No experience needed. | smile", "Improvers | Add to what you know. | music", "Private lessons | At your own pace. | star"]
  - &lessons
    <<: *learning
    label: Tutoring
    words: [tutor, tutoring, tuition, language school, driving school, driving instructor, online course, test prep, coding bootcamp]
    hints: [school, academy, teacher, lesson, course, class, training, instructor]
    colours: ["#27489c", "#a5bdf0", "#f6b73c"]
    headline: The moment it clicks
    intro: Take the next step with {name}, starting from where you are.
    photo: learning notebook desk
    entries: ["Getting started | Lay the foundations. | lightbulb", "Going further | Build skill and confidence. | graduation-cap", "Working to a goal | Prepare for the big day. | target"]
  - <<: *lessons
    label: Music lessons
    words: [piano, guitar, violin, cello, drum, singing, vocal coach, music school, music teacher, music lesson]
    hints: []
    theme: counsel
    motif: sound
    colours: ["#5a2a4a", "#a99bb5", "#d9a441"]
    headline: Play the music you love
    photo: musical instrument
  - <<: *learning
    label: Childcare
    words: [daycare, day care, preschool, kindergarten, childcare, childminder, montessori, nanny, summer camp, playgroup, kids party]
    hints: [nursery]
    theme: playful
    motif: shapes
    action: Ask about a place
    invite: Tell us your child's age and the days you need.
    about: Introduce {name}, the grown-ups and what a day here is like.
    headline: Big days for little people
    intro: Get to know {name}, and picture your child's day here.
    photo: children playing crafts
    offer: What we do
    questions: ["What ages do you take?", "What does it cost?", "Can we visit first?"]
    entries: ["Play | Room to imagine. | smile", "Discover | Questions, stories and making things. | lightbulb", "Get outside | Fresh air and muddy boots. | sun"]

  # Advice
  - <<: *advice
    label: Law firm
    words: [law, lawyer, attorney, solicitor, barrister, notary, mediator]
    hints: [legal]
    type: LegalService
    headline: Know where you stand
    intro: Bring your question to {name}, and begin to see the way forward.
    photo: law office
    offer: Practice areas
    entries: ["Advice | Understand your position and your options. | scale", "Agreements | Documents that say what you mean. | file-text", "Disputes | Support when things go wrong. | landmark"]
  - <<: *advice
    label: Accountants
    words: [accountant, accounting, accountancy, bookkeeper, bookkeeping, tax, cpa, financial advisor, financial adviser, financial planner, wealth, insurance, mortgage, investment]
    hints: [financial, finance]
    type: FinancialService
    colours: ["#16493d", "#86a89b", "#c9a24d"]
    headline: Make sense of the numbers
    intro: Talk to {name} about where things stand and where you want them to go.
    photo: office desk documents
    entries: ["Review | A clear picture of today. | search", "Planning | Decisions with next year in mind. | chart-line", "Ongoing support | Someone to ask as things change. | handshake"]
  - <<: *advice
    label: Consultancy
    words: [consultant, consultancy, consulting, recruitment, recruiter, business coach, career coach, executive coach, translator, virtual assistant, cybersecurity, it support]
    hints: [firm, coach, advisor, adviser]
    motif: shapes
    headline: A clearer view of what comes next
    intro: Bring {name} the problem that keeps coming back.
    photo: meeting table
    entries: ["Assessment | Find out what is really going on. | search", "Strategy | Decide what to do first. | compass", "Delivery | Turn the plan into practice. | target"]
  - <<: *advice
    label: Estate agency
    words: [real estate, realtor, realty, estate agent, estate agency, letting, property]
    type: RealEstateAgent
    motif: houses
    action: Get in touch
    invite: Say whether you are buying, selling or renting, and where.
    headline: Your next move starts here
    intro: Talk to {name} about the place you have, or the one you are looking for.
    photo: house exterior
    entries: ["Buying | From first viewing to keys. | key-round", "Selling | From valuation to completion. | house", "Renting | For tenants and owners. | building"]
  - <<: *advice
    label: Funeral directors
    words: [funeral, cremation, undertaker, memorial]
    motif: floral
    colours: ["#39464e", "#a7b3ad", "#c4ab85"]
    action: Talk to us
    invite: Write whenever you are ready.
    headline: One step at a time
    intro: When you are ready, {name} is a place to ask what happens next.
    photo: white flowers soft light
    entries: ["First steps | What needs doing, and what can wait. | message-circle", "The service | A farewell that fits the person. | flower", "Planning ahead | Wishes, written down. | file-text"]

  # Trades
  - <<: *trade
    label: Plumbing and heating
    words: [plumber, plumbing, heating, hvac, boiler, air conditioning]
    colours: ["#0f56a3", "#8cc4ee", "#ff9f43"]
    motif: tools
    headline: Get things running again
    intro: From a small annoyance to a bigger job, tell {name} what needs fixing.
    photo: plumber tools
    entries: ["Repairs | For leaks, faults and breakdowns. | wrench", "Installation | New fittings and systems. | droplet", "Servicing | Catch trouble early. | shield-check"]
  - <<: *trade
    label: Electrician
    words: [electrician, electrical, solar, locksmith, alarm]
    colours: ["#1d3557", "#8fb3d9", "#ffc531"]
    motif: tools
    headline: Cross it off your list
    intro: Tell {name} what needs fitting, fixing or checking.
    photo: tradesperson at work
    entries: ["Installation | New work, from plan to finish. | plug", "Repairs | Find the fault and put it right. | wrench", "Inspections | Know what state things are in. | shield-check"]
  - <<: *trade
    label: Builders
    words: [builder, construction, contractor, roofer, roofing, renovation, remodeling, handyman, decorator, house painter, painting company, plasterer, tiler, flooring, stonemason]
    colours: ["#9a3f16", "#9aa7b1", "#f2b134"]
    headline: From the first idea to the last detail
    intro: Tell {name} what you would like to change about your place.
    photo: home renovation
    entries: ["New work | Start from a clean sheet. | ruler", "Renovation | Make more of what is there. | hammer", "Repairs | Put it right. | wrench"]
  - <<: *trade
    label: Woodwork
    words: [carpenter, carpentry, joiner, joinery, woodworker, woodworking, furniture, cabinetmaker, upholstery, blacksmith]
    theme: garden
    colours: ["#6a4226", "#b7a387", "#c97b3c"]
    motif: tools
    headline: Made to be lived with
    intro: Talk to {name} about the piece you have been picturing.
    photo: woodworking workshop
    entries: ["Commissions | Made for your space. | ruler", "Restoration | More years for a loved piece. | hammer", "Small pieces | For the home, or to give. | gift"]
  - <<: *trade
    label: Garden services
    words: [landscaping, landscaper, gardener, gardening, lawn, tree surgeon, arborist, garden design, landscape design]
    theme: garden
    motif: botanical
    headline: More reasons to be outside
    intro: Tell {name} about your garden, and what you would like it to become.
    photo: landscaped garden
    entries: ["Design | A plan for the whole space. | pen-tool", "Planting | Colour through the seasons. | sprout", "Maintenance | Keep it looking its best. | scissors"]
  - <<: *trade
    label: Cleaning service
    words: [cleaning, cleaner, maid, laundry, housekeeping, pest control, pressure washing]
    headline: One less thing to do
    intro: Hand the job to {name}, and spend the time on something else.
    photo: clean bright living room
    entries: ["Regular visits | A routine that suits you. | calendar", "One-off jobs | For when it needs more. | sparkles", "For businesses | Offices, shops and rentals. | building"]
  - <<: *trade
    label: Removals
    words: [removal, mover, moving company, courier, logistics, taxi, chauffeur, haulage, storage]
    type: LocalBusiness
    colours: ["#1a4b8c", "#9dbde0", "#ff8a3d"]
    headline: From here to there
    intro: Tell {name} what needs to go where, and when.
    photo: van on road
    entries: ["Local | Just across town. | map-pin", "Long distance | Further afield. | truck", "For businesses | Planned around your day. | briefcase"]
  - <<: *trade
    label: Garage
    words: [mechanic, auto repair, car repair, garage, detailing, car wash, tyre, tire, body shop, motorcycle]
    hints: [car, auto]
    type: LocalBusiness
    theme: poster
    colours: ["#ff6b35", "#66727f", "#ffd23f"]
    motif: tools
    headline: Back on the road
    intro: Tell {name} what you drive and what it needs.
    photo: car workshop
    entries: ["Routine care | Keep it at its best. | car", "Bigger jobs | When it needs more. | wrench", "Inspections | Know before you go. | search"]
  - <<: *trade
    label: Bike shop
    words: [bike, bicycle, cycle, e-bike]
    type: Store
    colours: ["#0d6b5d", "#93cfc0", "#ff7f41"]
    action: Get in touch
    motif: bicycle
    headline: Keep the wheels turning
    intro: Commute, climb or Sunday loop, start your next ride at {name}.
    photo: bicycle workshop
    entries: ["Tune-ups | Gears, brakes and a once-over. | wrench", "Repairs | From punctures upwards. | bike", "Parts and kit | For the ride ahead. | package"]

  # Creative work
  - <<: *creative
    label: Photographer
    words: [photographer, photography, videographer, filmmaker, video production]
    colours: ["#26262b", "#a9b4b0", "#d98555"]
    action: Ask about a date
    motif: camera
    headline: Moments worth keeping
    intro: Look through the work of {name}, and imagine your own story here.
    photo: natural light photography
    entries: ["Short sessions | An hour or so, in one place. | camera", "Full days | The whole story, start to finish. | sun", "Commissions | Pictures made to a brief. | briefcase"]
  - <<: *creative
    label: Design studio
    words: [designer, design studio, branding, marketing, advertising, creative agency, digital agency, design agency, copywriter, seo]
    hints: [agency, studio, freelancer, design]
    headline: Ideas, given shape
    intro: See the work of {name}, then bring a problem of your own.
    photo: design studio desk
    entries: ["Strategy | Work out what to say, and to whom. | compass", "Creative | Give it a form that people remember. | pen-tool", "Delivery | Take it out into the world. | rocket"]
  - <<: *creative
    label: Architects
    words: [architect, architecture, interior design, interior designer, landscape architect]
    motif: houses
    colours: ["#2b2b28", "#b5b0a3", "#c0623a"]
    headline: Spaces shaped around living
    intro: Explore the work of {name}, and talk about a place of your own.
    photo: modern architecture interior
    entries: ["Concept | Find what the place could be. | lightbulb", "Design | Work it out, room by room. | ruler", "Delivery | See it through to completion. | building"]
  - &portfolio
    <<: *creative
    label: Portfolio
    words: [illustrator, artist, sculptor, printmaker, animator, art gallery, museum, actor]
    hints: [portfolio, painter, personal, resume, cv]
    type: Person
    action: Get in touch
    headline: "{name}"
    intro: Selected work, a little background and a way to get in touch.
    photo: artist studio
    entries: ["Commissions | Work made to a brief. | pen-tool", "Collaborations | Projects shared with others. | users", "Own work | Ideas followed for their own sake. | lightbulb"]
  - <<: *portfolio
    label: Developer
    words: [software engineer, web developer, programmer, data scientist, software developer]
    hints: [developer, engineer, researcher]
    theme: terminal
    motif: interface
    photo: code on laptop
  - <<: *portfolio
    label: Author
    words: [author, novelist, writer, poet, journalist, novel, publisher]
    hints: [book, newsletter, magazine]
    theme: counsel
    motif: books
    intro: The writing, the story behind it and a way to get in touch.
    photo: books writing desk
    offer: Books
    offerKind: products
    entries: ["Latest title | A line or two that makes a reader want more. | book-open", "Earlier title | A line or two about this one. | book-open", "In progress | A hint of what comes next. | pen-tool"]
  - &music
    <<: *creative
    label: Band
    words: [band, musician, singer, songwriter, dj, rapper, record label, recording studio, choir, quartet, orchestra, trio]
    type: MusicGroup
    theme: poster
    motif: sound
    action: Get in touch
    invite: For bookings, press or just to say hello.
    about: Tell the story of {name}. Who is involved, and how did it begin?
    headline: "{name}"
    intro: The music, the dates and the story so far.
    photo: live music stage
    offer: Music
    offerKind: products
    views: [On stage, In rehearsal, Backstage, The crowd]
    entries: ["Latest release | Add its title and where to hear it. | music", "Earlier release | Add its title and year. | music", "Live recording | Add where it was made. | mic"]
  - <<: *music
    label: Podcast
    words: [podcast, radio, youtube channel]
    type: Organization
    theme: playful
    intro: Pick an episode, press play and settle in.
    invite: Suggest a topic or a guest, or just say hello.
    photo: podcast microphone
    offer: Episodes
    entries: ["Latest episode | Add its title and what it covers. | mic", "Start here | Add the best one for a newcomer. | star", "From the archive | Add an old favourite. | clock"]

  # Products
  - <<: *product
    label: Developer tool
    words: [developer tool, dev tool, devtool, cli, api, sdk, open-source, open source, command-line, command line, devops, database, framework, observability, javascript library, python library]
    theme: terminal
    headline: Less friction. More shipping.
    intro: See what {name} does, and where it fits in your stack.
    photo: code editor dark
    entries: ["Core feature | Name the thing it does best. | terminal", "Integrations | Name what it works with. | plug", "Control | Name what can be configured. | git-branch"]
  - <<: *product
    label: Software
    words: [saas, software, app, platform, browser extension, plugin]
    hints: [startup, tool, product, ai, tech, game]
    headline: Meet {name}
    intro: See what it does, how it works and whether it is right for you.
    photo: laptop workspace
    entries: ["Core feature | Name the thing it does best. | zap", "Made to fit | Name what it works with. | layers", "The difference | Name why people switch. | sparkles"]

  # Places, causes and occasions
  - <<: *stay
    label: Guest house
    words: [hotel, bed and breakfast, b&b, guesthouse, guest house, hostel, inn, cabin, cottage, lodge, glamping, campsite, holiday rental, vacation rental, airbnb, villa, resort, retreat]
    headline: Stay a little longer
    intro: Put your bags down at {name}, and let the days slow down.
    photo: cosy guest room view
    offer: Rooms
    entries: ["For two | Describe the room and its view. | bed", "For families | Describe the space and who it sleeps. | users", "Something special | Describe the one to ask for. | star"]
  - <<: *stay
    label: Tours
    words: [tour, travel, hiking, trekking, safari, adventure, mountain guide, riding school, stable, ski]
    type: LocalBusiness
    headline: Go and see for yourself
    intro: Find your next day out, or your next big journey, with {name}.
    photo: mountain trail
    offer: Trips
    entries: ["A first taste | Describe the shortest trip. | compass", "The classic | Describe the one not to miss. | mountain", "Made for you | Describe what can be arranged. | map-pin"]
  - <<: *service
    label: Coworking space
    words: [coworking, co-working, makerspace, shared office]
    theme: studio
    motif: botanical
    action: Ask for a tour
    headline: A better place to get it done
    intro: Bring your work to {name}.
    photo: coworking space
    offer: Spaces
    entries: ["Flexible desks | Sit where you like. | wifi", "Your own desk | Leave your things. | key-round", "Meeting rooms | Close the door. | users"]
  - <<: *cause
    label: Charity
    words: [charity, nonprofit, non-profit, ngo, food bank, conservation, community garden, fundraiser]
    hints: [foundation, volunteer, campaign]
    headline: It starts with people who care
    intro: Learn what {name} is working towards, and how you can be part of it.
    photo: volunteers together
    entries: ["Our main work | Describe it, and who it helps. | heart", "Volunteering | Describe how people can give time. | users", "Support | Describe other ways to help. | handshake"]
  - <<: *cause
    label: Animal rescue
    words: [animal rescue, animal shelter, dog rescue, cat rescue, sanctuary, wildlife rescue]
    theme: playful
    motif: paws
    colours: ["#1f6650", "#ffb199", "#ffd166"]
    headline: Every animal deserves a safe place
    intro: Learn about the work of {name}, and how you can help.
    photo: rescue animals
    entries: ["Adopt | Describe how it works. | house", "Foster | Describe what it involves. | paw-print", "Volunteer | Describe where hands are needed. | heart"]
  - <<: *cause
    label: Community group
    words: [church, mosque, synagogue, temple, parish, community centre, community center, book club, chess club, scout]
    hints: [club, community, society, association, group]
    type: Organization
    motif: houses
    headline: There is a place for you here
    intro: Find out what goes on at {name}, and when to come along.
    photo: community gathering
    entries: ["Regular gatherings | Describe when and where. | calendar", "For newcomers | Describe a first visit. | smile", "Helping out | Describe ways to take part. | handshake"]
  - <<: *event
    label: Wedding
    words: [wedding, getting married, engagement party]
    theme: ceremony
    motif: floral
    action: RSVP
    intro: We are getting married, and we would love you to be there.
    invite: Tell us whether you can come, who is with you and anything we should know.
    about: Tell your story here. How did you meet, and how did you get to this day?
    photo: wedding flowers table
    offer: Good to know
    questions: ["What should I wear?", "Can I bring a guest?", "Where can I stay?"]
    entries: ["Getting there | Add directions and parking. | car", "Staying over | Add places nearby. | bed", "What to wear | Add the dress code. | shirt"]
  - <<: *creative
    label: Event planner
    words: [wedding planner, wedding planning, event planner, event planning, wedding venue, event venue, celebrant]
    theme: ceremony
    motif: floral
    action: Ask about a date
    invite: Send the date, the number of guests and what you are picturing.
    headline: A day that feels like you
    intro: Tell {name} what you are celebrating.
    photo: event table flowers
    entries: ["Weddings | From first ideas to last dance. | heart", "Celebrations | Birthdays, anniversaries and more. | cake", "Company events | For teams and their guests. | briefcase"]
  - &festival
    <<: *event
    label: Festival
    words: [festival, concert, theatre, theater, comedy night, film screening]
    intro: What is on, where to find it and how to be there.
    photo: festival crowd lights
    entries: ["The programme | Add the highlights. | ticket", "Food and drink | Add what is on offer. | utensils", "The setting | Add what makes it special. | map-pin"]
  - <<: *festival
    label: Fair
    words: [school fair, summer fair, village fair, county fair, craft fair, street fair, book fair, fete, carnival, open day]
    hints: [fair]
    theme: playful
    motif: shapes
    photo: outdoor fair stalls bunting
  - <<: *festival
    label: Conference
    words: [conference, summit, meetup, hackathon, symposium, convention]
    hints: [event]
    theme: studio
    motif: shapes
    photo: conference audience
  - <<: *festival
    label: Party
    words: [birthday, baby shower, reunion, anniversary party]
    hints: [party]
    theme: playful
    motif: shapes
    action: RSVP
    intro: Come and celebrate. Here is everything you need to know.
    invite: Say whether you can come, and who is coming with you.
    photo: party balloons
