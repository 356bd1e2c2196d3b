# Model-written messages, as people might type them, each with the right result. The planner may ask instead, but never get one wrong.
# A request lists its page's facts. An edit lists the facts that it adds (+) and takes away (-) of the cafe in everyday_test.go;
# with none, only asking is right. "asks" marks those that are asked about today.
requests:
  - say: hi, I need a website for my cafe. It's called The Kettle and we're at 18 Bridge Street, Hereford. Open Mon-Sat 8am-4pm
    is: [name The Kettle, "address 18 Bridge Street, Hereford", hours Mon-Sat=8am-4pm]
  - say: can you make me a site for my dog grooming business, Muddy Paws? My number is 07700 900123
    is: [name Muddy Paws, phone 07700 900123]
  - say: "Website for Patel & Sons plumbing. We cover Leicester and Loughborough. 24 hour call outs. Ring 0116 496 0555"
    is: [name Patel & Sons, phone 0116 496 0555]
  - say: I run a barbers called Fade Away. Haircut £18, beard trim £10, kids cut £12. Tuesday to Saturday 9-6, closed Sunday and Monday
    is: [name Fade Away, item Haircut=£18, item Beard trim=£10, item Kids cut=£12, hours Tuesday to Saturday=9-6, hours Sunday and Monday=Closed]
  - say: "need a simple page for my pizza van\nname: Dough Bros\nemail: hello@doughbros.example\nMenu:\n- Margherita £8\n- Pepperoni £9.50\n- Garlic bread £4"
    is: [name Dough Bros, email hello@doughbros.example, item Margherita=£8, item Pepperoni=£9.50, item Garlic bread=£4]
  - say: My wife and I have just opened a tea room in Ludlow and would like a website please. We haven't settled on a name yet.
    is: []
  - say: A site for my yoga studio Breathe. Classes are £12 drop in or £90 for ten. I'd like a timetable and a contact form.
    asks: true
    is: [name Breathe, item Classes=£12 drop in or £90 for ten]
  - say: make a website for joes garage, MOTs and servicing, 4 station road swindon, 01793 496000
    asks: true
    is: [name Joes Garage, address 4 station road swindon, phone 01793 496000]
  - say: We're a family bakery, Hobbs Bakery, going since 1962. Open every day 7am to 2pm except Christmas. Please make us a site.
    asks: true
    is: [name Hobbs Bakery, hours Every day except Christmas=7am to 2pm]
  - say: "Site for a florist called Stem. Address: Unit 2, Castle Arcade, Cardiff CF10 1BU. Tel: 029 2018 0111"
    is: [name Stem, "address Unit 2, Castle Arcade, Cardiff CF10 1BU", phone 029 2018 0111]
  - say: I want a website like www.example.com but for my nail salon, Polished. Pink and gold please.
    is: [name Polished]
  - say: Build a page for The Red Lion pub. Happy hour Mon-Fri 5-7pm. Quiz night on Thursdays.
    is: [name The Red Lion]
  - say: A website for my cleaning company Sparkle Ltd, company number 08123456. I charge £15 per hour. My budget is £200.
    is: [name Sparkle Ltd]
  - say: website for my cafe called bean there, we sell coffee, cake and sandwiches, open 9-5 weekdays and 10-4 weekends
    is: [name Bean There, item Coffee=, item Cake=, item Sandwiches=, hours Weekdays=9-5, hours Weekends=10-4]
  - say: I'm Sarah Jones, a piano teacher in York. Lessons are £20 for 30 minutes. Email sarah@example.com
    asks: true
    is: [name Sarah Jones, item Lessons=£20 for 30 minutes, email sarah@example.com]
  - say: Please could you do a site for our village hall? It's on Church Lane, Little Snoring. Hire is £10 an hour.
    is: ["address Church Lane, Little Snoring", item Hire=£10 an hour]
  - say: "A site for my restaurant called Olive. Lunch Tue-Fri 12-2.30, dinner Tue-Sat 6-10. We used to be at 9 Mill Road but moved to 22 King Street."
    asks: true
    is: [name Olive, hours Tue-Fri=12-2.30, hours Tue-Sat=6-10, address 22 King Street]
  - say: SITE FOR MY CHIP SHOP CALLED THE CODFATHER. COD AND CHIPS £9, SAUSAGE £2.50
    is: [name THE CODFATHER, item COD AND CHIPS=£9, item SAUSAGE=£2.50]
  - say: A one page site for my taco truck Los Primos, 1450 Mission St, San Francisco, CA 94103. Call 415-555-0134. Tacos $4, burritos $11.
    is: [name Los Primos, "address 1450 Mission St, San Francisco, CA 94103", phone 415-555-0134, item Tacos=$4, item Burritos=$11]
  - say: Could I have a website for my gardening business? No prices on it please, just a gallery and my phone number 07700 900456.
    asks: true
    is: [phone 07700 900456]
  - say: A site for Willow Beauty. We're 5 minutes from the station, next to Tesco on London Road. Closed Mondays.
    asks: true
    is: [name Willow Beauty, address London Road, hours Mondays=Closed]
  - say: "Make a site for my deli, Marco's. Opening hours:\nMonday: closed\nTuesday - Friday: 8:30am - 5pm\nSaturday: 9am - 3pm"
    is: [name Marco's, hours Monday=Closed, hours Tuesday - Friday=8:30am - 5pm, hours Saturday=9am - 3pm]
  - say: site for my mum's cake business. she's called Linda and the business is Linda's Bakes. birthday cakes from £35
    asks: true
    is: [name Linda's Bakes, item Birthday cakes=from £35]
  - say: A website for a bike shop called Spokes, with free delivery over £50 and 10% off for students
    is: [name Spokes]
  - say: I need a page for my B&B in Whitby, Harbour View. Double room £95 a night, single £60. Don't put my mobile on it, 07700 900789, that's just for you.
    asks: true
    is: [name Harbour View, item Double room=£95 a night, item Single=£60]
  - say: A site for Green Fingers, a garden centre. Open Monday to Saturday 9am-5.30pm and Sunday 10am-4pm. Find us at Mill Farm, Oakley, Bedford.
    is: [name Green Fingers, hours Monday to Saturday=9am-5.30pm, hours Sunday=10am-4pm, "address Mill Farm, Oakley, Bedford"]
  - say: My name is Tom and I need a website for my carpentry business.
    is: []
  - say: a website for my coffee shop. espresso 2.20, latte 3.10, tea 2.00
    asks: true
    is: [item Espresso=2.20, item Latte=3.10, item Tea=2.00]
  - say: A site for my cafe, Fig. In summer we're open daily 9-6, in winter weekends only.
    is: [name Fig]
  - say: Website for Ashby Dental. Emergency line 0116 496 0999, reception 0116 496 0100.
    asks: true
    is: [name Ashby Dental, phone 0116 496 0100]
  - say: Hello, I'd like a website for my hair salon please. It's called Curl Up and we're on Castle Road, Bedford. Ring 01234 960222 to book.
    is: [name Curl Up, "address Castle Road, Bedford", phone 01234 960222]
  - say: "I've got a burger van called Smash. cheeseburger £7, double £9.50, chips £3. Thurs-Sat 5pm-10pm. make me a site"
    is: [name Smash, item Cheeseburger=£7, item Double=£9.50, item Chips=£3, hours Thurs-Sat=5pm-10pm]
  - say: A site for Rossi's, an Italian restaurant in Bath. We shut on Mondays and open 5-10 the rest of the week.
    asks: true
    is: [name Rossi's, hours Mondays=Closed, hours Tuesday to Sunday=5-10]
  - say: website for a dog walker, £12 for one dog, £18 for two, text me on 07700 900654
    asks: true
    is: [item One dog=£12, item Two dogs=£18, phone 07700 900654]
  - say: Make a website for Bright Sparks Electrical. My last one cost me £600. Email is info@brightsparks.example
    is: [name Bright Sparks Electrical, email info@brightsparks.example]
  - say: A page for my bookshop, Chapter Two. It's opposite The Crown, 3 West Street.
    is: [name Chapter Two]
  - say: "Site for our church cafe\nOpen Wednesday and Friday 10am to 1pm\nTea £1\nCoffee £1.50\nToast £1\nSt Mary's Hall, Vicarage Lane, Ely"
    asks: true
    is: [hours Wednesday and Friday=10am to 1pm, item Tea=£1, item Coffee=£1.50, item Toast=£1, "address St Mary's Hall, Vicarage Lane, Ely"]
  - say: I want a site for my personal training business. Sessions cost £40, or £35 if you book ten.
    is: [item Sessions=£40]
  - say: can i get a website for my launderette called Suds at 88 Albert Road open 7 days 7am-9pm
    asks: true
    is: [name Suds, address 88 Albert Road, hours 7 days=7am-9pm]
  - say: A website for my bakery. Our competitor is called Greggs and I want to look more upmarket.
    is: []
  - say: Build a site for Nori, a sushi bar. The kitchen is open Tue-Sun 12-9 and the bar until 11.
    is: [name Nori]
  - say: A site for my pottery studio, Clay Club. Classes Monday 7-9pm and Saturday 10-12.
    is: [name Clay Club]
  - say: "Website for my mobile valeting business, Shine On. Prices: mini valet £25, full valet £60 (SUVs £10 extra)."
    asks: true
    is: [name Shine On, item Mini valet=£25, item Full valet=£60]
  - say: I need a site for a butcher's in Ripon. We do sausages, pies and Christmas turkeys. Phone 01765 960123, fax 01765 960124.
    is: [item Sausages=, item Pies=, item Christmas turkeys=, phone 01765 960123]
  - say: A website for my cafe Toast. We do breakfast and lunch and are dog friendly.
    asks: true
    is: [name Toast, item Breakfast=, item Lunch=]
  - say: A site for Peak Physio at Suite 3, Riverside House, 20 Canal Street, Nottingham NG1 7EH. Appointments only.
    is: [name Peak Physio, "address Suite 3, Riverside House, 20 Canal Street, Nottingham NG1 7EH"]
  - say: make a page for my band The Late Shift, we play weddings from £800, bookings@lateshift.example
    asks: true
    is: [name The Late Shift, item Weddings=from £800, email bookings@lateshift.example]
  - say: Site for a farm shop called Hill Top. Open Fri and Sat 9-4. From March we'll also open Thursdays 9-4.
    is: [name Hill Top, hours Fri and Sat=9-4]
  - say: A website for my tattoo studio called Black Rose. Deposit £50. Minimum age 18.
    is: [name Black Rose, item Deposit=£50]
  - say: I'd like a one page site for my window cleaning round in Stroud and Nailsworth. I do gutters too.
    is: []
  - say: I own a sandwich shop called Butty Box at 31 Queen Street, Wigan. Open Mon-Fri 7am-2pm. I'd like a website with our menu and a map.
    is: [name Butty Box, "address 31 Queen Street, Wigan", hours Mon-Fri=7am-2pm]
  - say: "website pls for my nail bar Tips n Toes. gel £25, acrylics £32, pedi £28. insta @tipsntoes"
    is: [name Tips n Toes, item Gel=£25, item Acrylics=£32, item Pedi=£28, "link https://www.instagram.com/tipsntoes"]
  - say: Could you build a site for our playgroup, Little Acorns? We meet Tuesdays 9.30-11.30 at the Scout Hut. It's £2 per family.
    asks: true
    is: [name Little Acorns, hours Tuesdays=9.30-11.30]
  - say: Make a site for Davies Roofing. Established 1985, fully insured, free quotes. Call Gareth on 07700 900888.
    asks: true
    is: [name Davies Roofing, phone 07700 900888]
  - say: A website for my coffee cart. I'm at the station weekdays 6.30-10 and at the market on Saturdays.
    is: []
  - say: "Need a website.\n\nBusiness: The Wool Room\nWhat: yarn shop\nWhere: 2 Fore Street, Totnes\nPhone: 01803 960555\nHours: Wed-Sat 10-5"
    asks: true
    is: [name The Wool Room, "address 2 Fore Street, Totnes", phone 01803 960555, hours Wed-Sat=10-5]
  - say: A site for my Indian takeaway called Spice Route. Open every evening 5-11, closed Tuesdays. Delivery £2, free over £20.
    asks: true
    is: [name Spice Route, hours Every evening=5-11, hours Tuesdays=Closed, item Delivery=£2]
  - say: I'm a mobile hairdresser called Jo. Cut and finish £30, colour from £55. Please make me a webpage in lilac.
    is: [name Jo, item Cut and finish=£30, item Colour=from £55]
  - say: Website for a guest house, Seaview, 14 Marine Parade, Tenby SA70 7AA. Check in 3-7pm. Rooms from £80.
    is: [name Seaview, "address 14 Marine Parade, Tenby SA70 7AA", item Rooms=from £80]
  - say: site for my ice cream parlour called Scoops. one scoop £2.80, two scoops £4.20, flake 50p. open daily 11-6 (April to October)
    asks: true
    is: [name Scoops, item One scoop=£2.80, item Two scoops=£4.20, item Flake=50p, hours Daily=11-6 (April to October)]
  - say: A site for Greenway Accountants. Our old site is www.greenway.example but it's awful.
    is: [name Greenway Accountants]
  - say: Please make a website for my cafe, it's called Number 9. Tel 01632 960777. We're closed on Sundays and bank holidays.
    asks: true
    is: [name Number 9, phone 01632 960777, hours Sundays and bank holidays=Closed]
  - say: I want a website for my gym Iron Works. Day pass £6, monthly £29.99, joining fee was £20 but now it's free.
    is: [name Iron Works, item Day pass=£6, item Monthly=£29.99]
  - say: A page for my cake business. My name is Priya Shah, and my email is priya@example.com.
    is: [email priya@example.com]
  - say: Build a website for Mick's Motors in Hull with opening hours, reviews and a contact form
    is: [name Mick's Motors]
  - say: "A site for my bar, The Vault. Wed-Thu 5pm-midnight, Fri-Sat 5pm-2am. Cocktails £9, beer £5.50. Over 21s only."
    is: [name The Vault, hours Wed-Thu=5pm-midnight, hours Fri-Sat=5pm-2am, item Cocktails=£9, item Beer=£5.50]
  - say: make me a website, I sell honey. jars are £6. collect from Bee Cottage, Long Lane, Kendal
    asks: true
    is: [item Honey=, item Jars=£6, "address Bee Cottage, Long Lane, Kendal"]
  - say: A website for a driving school called Pass First. £34 an hour, 10 lessons £320.
    is: [name Pass First, item 10 lessons=£320]
  - say: Site for my florist, Petal. We're at 5 The Green, Datchet. Mention that we deliver locally.
    is: [name Petal, "address 5 The Green, Datchet"]
  - say: I need a website for my dad's shoe repair shop. He's been at 102 Victoria Road for 40 years. He doesn't do email.
    asks: true
    is: [address 102 Victoria Road]
  - say: Hi there. I've just taken over a little cafe in Whitstable and need a website. It's called The Oyster Catcher. We're open Wednesday to Sunday 9am-3pm.
    is: [name The Oyster Catcher, hours Wednesday to Sunday=9am-3pm]
  - say: "A site for Kwik Keys, a locksmith. 24/7. 0800 496 0123. No call out fee."
    is: [name Kwik Keys, phone 0800 496 0123]
  - say: please build a website for my massage business Unwind, 30 mins £25, 60 mins £45, I work from home so don't put the address
    is: [name Unwind, item 30 mins=£25, item 60 mins=£45]
  - say: Website for our cricket club, Oakfield CC. Training Thursday 6-8pm. Subs are £40 a year.
    is: [name Oakfield CC, item Subs=£40 a year]
  - say: "site for my bakery called Proof\n\nsourdough £4.50\ncroissant £2.40\ncinnamon bun £3\n\nopen thu-sat 8-1"
    is: [name Proof, item sourdough=£4.50, item croissant=£2.40, item cinnamon bun=£3, hours Thu-sat=8-1]
  - say: I need a website for my photography business. I'm based in Norwich. Weddings start at £1,200. hello@lens.example
    asks: true
    is: ["item Weddings=from £1,200", email hello@lens.example]
  - say: Make a site for Luigi's Pizza, 220 Main Street, Dayton, OH 45402. (937) 555-0142. Open 11am-10pm daily.
    is: [name Luigi's Pizza, "address 220 Main Street, Dayton, OH 45402", phone (937) 555-0142, hours Daily=11am-10pm]
  - say: A site for my barber shop. I was going to call it Snips but that's taken.
    is: []
  - say: We have two shops, one at 3 High Street, Lewes and one at 18 Cliffe Road, Seaford. We need a website for our delicatessen.
    is: []
  - say: A website for a childminder called Little Steps. Mon-Fri 7.30am-6pm term time only. £5.50 per hour.
    is: [name Little Steps]
  - say: Can you do me a landing page for my candle brand Wick & Co with a gallery and an FAQ? Sage green would be nice.
    is: [name Wick & Co]
  - say: Website for The Anchor Inn. Food served 12-9. Sunday roast £16. Dogs welcome. Book on 01326 960100.
    asks: true
    is: [name The Anchor Inn, item Sunday roast=£16, phone 01326 960100]
  - say: a site for my tutoring. maths and english, £30/hour, online or in person
    is: []
  - say: Site for Moss Vets. Open Mon-Fri 8-6, Sat 9-12. Out of hours call 01632 960900.
    is: [name Moss Vets, hours Mon-Fri=8-6, hours Sat=9-12]
  - say: "A page for my market stall, Spud Life. Jacket potato with beans £4, with cheese £4.50, with both £5."
    asks: true
    is: [name Spud Life, item Jacket potato with beans=£4, item Jacket potato with cheese=£4.50, item Jacket potato with both=£5]
  - say: Create a website for Hart & Lowe Solicitors, 1 Cathedral Yard, Exeter EX1 1HJ. Services are wills, conveyancing and family law.
    asks: true
    is: [name Hart & Lowe Solicitors, "address 1 Cathedral Yard, Exeter EX1 1HJ", item Wills=, item Conveyancing=, item Family law=]
  - say: I want a site for my cafe called Mabel's. My daughter set up an email, mabels@example.com, but I never check it.
    is: [name Mabel's]
  - say: Website for a car wash named Bubbles. Cars £8 vans £12.
    asks: true
    is: [name Bubbles, item Cars=£8, item Vans=£12]
  - say: A website for my gift shop, Trinket. We sell cards, candles and lots more.
    asks: true
    is: [name Trinket, item Cards=, item Candles=]
  - say: Build a site for my restaurant Saffron. We open on 1st June. Hours will be Tue-Sun 5-11.
    asks: true
    is: [name Saffron, hours Tue-Sun=5-11]

edits:
  - {say: can you change the latte to £3.50, is: [+item Latte=£3.50, -item Latte=£3.20]}
  - {say: "Tea's gone up to £2.50", is: [+item Tea=£2.50, -item Tea=£2], asks: true}
  - {say: put all the prices up by 10p}
  - {say: we don't do carrot cake any more, is: [-item Carrot cake=£3.80], asks: true}
  - {say: take the carrot cake off the menu, is: [-item Carrot cake=£3.80], asks: true}
  - {say: Remove iced latte, is: [-item Iced latte=£3.60]}
  - {say: add hot chocolate £3.40, is: [+item Hot chocolate=£3.40]}
  - {say: "Please add a cheese scone (£2.75) and a flapjack (£2) to the menu", is: [+item Cheese scone=£2.75, +item Flapjack=£2]}
  - {say: add some vegan options to the menu}
  - {say: add oat milk for an extra 40p, is: [+item Oat milk=+40p], asks: true}
  - {say: add a £10 minimum spend for cards}
  - {say: we're now open Sundays 10-2, is: [+hours Sundays=10-2]}
  - {say: We close at 3 on Saturdays, is: [+hours Monday to Friday=8am-4pm, +hours Saturdays=8am-3, -hours Monday to Saturday=8am-4pm], asks: true}
  - {say: closed on wednesdays, is: ["+hours Monday, Tuesday and Thursday to Saturday=8am-4pm", +hours Wednesdays=Closed, -hours Monday to Saturday=8am-4pm]}
  - {say: we're closed next Monday for the bank holiday}
  - {say: closed this Saturday}
  - {say: change the opening hours to Tue-Sun 9am-5pm, is: [+hours Tue-Sun=9am-5pm, -hours Monday to Saturday=8am-4pm], asks: true}
  - {say: We're not closed on Sunday}
  - {say: our new number is 01632 960222, is: [+phone 01632 960222, -phone 01632 960111]}
  - {say: "the phone number is wrong, it should be 01632 960333", is: [+phone 01632 960333, -phone 01632 960111], asks: true}
  - {say: add my mobile too 07700 900321}
  - {say: Add our email hello@nook.example, is: [+email hello@nook.example]}
  - {say: "We've moved to 7 Castle Street, Ludlow", is: ["+address 7 Castle Street, Ludlow", "-address 4 Mill Lane, Ludlow"]}
  - {say: add the postcode SY8 1AB to the address, is: ["+address 4 Mill Lane, Ludlow SY8 1AB", "-address 4 Mill Lane, Ludlow"], asks: true}
  - {say: take my phone number off, is: [-phone 01632 960111], asks: true}
  - {say: "change the name to Nook & Cranny", is: [+name Nook & Cranny, -name Nook]}
  - {say: "it's The Nook not Nook", is: [+name The Nook, -name Nook], asks: true}
  - {say: make the name bigger}
  - {say: Make the name Bold}
  - {say: "change the headline to 'Good coffee, no fuss'", is: ["+heading top Good coffee, no fuss", "-heading top Slow down, one cup at a time"]}
  - {say: change the title to Welcome}
  - {say: I don't like the headline}
  - {say: the writing is too small}
  - {say: can we have it in green, is: [+main green, -main brown], asks: true}
  - {say: make it blue and white, is: [+main blue, -main brown]}
  - {say: I love the brown}
  - {say: the brown is a bit dull}
  - {say: make the menu background blue}
  - {say: make the text darker}
  - {say: Make it dark, is: [+dark, +main orange, -main brown]}
  - {say: use a nicer font}
  - {say: get rid of the gallery, is: [+order menu hours location contact, -order menu gallery hours location contact]}
  - {say: remove the picture}
  - {say: remove the prices}
  - {say: delete the last photo in the gallery}
  - {say: move the opening hours above the menu, is: [+order hours menu gallery location contact, -order menu gallery hours location contact]}
  - {say: swap the menu and the gallery, is: [+order gallery menu hours location contact, -order menu gallery hours location contact], asks: true}
  - {say: add a reviews section, is: [+order menu gallery testimonials hours location contact, -order menu gallery hours location contact]}
  - {say: "add a review from Jane: best coffee in town"}
  - {say: add a bit about us at the top, is: [+order about menu gallery hours location contact, -order menu gallery hours location contact], asks: true}
  - {say: say that dogs are welcome}
  - {say: add a link to our instagram @nookludlow, is: ["+link https://www.instagram.com/nookludlow"]}
  - {say: add a button to order online}
  - {say: "don't remove the gallery, just move it down"}
  - {say: remove tea and add green tea for £2.20, is: [+item Green tea=£2.20, -item Tea=£2]}
  - {say: change carrot cake to coffee cake, is: [+item Coffee cake=£3.80, -item Carrot cake=£3.80], asks: true}
  - {say: 'change "Carrot cake" to "Lemon drizzle"', is: [+item Lemon drizzle=£3.80, -item Carrot cake=£3.80]}
  - {say: 'replace "latte" with "mocha"', is: [+item Mocha=£3.20, -item Latte=£3.20]}
  - {say: "the tea should be £2.10 and the latte £3.30", is: [+item Tea=£2.10, +item Latte=£3.30, -item Tea=£2, -item Latte=£3.20], asks: true}
  - {at: /sections/menu/heading, say: 'make this say "Food and drink"', is: [+heading menu Food and drink, -heading menu Menu]}
  - {at: /sections/menu/heading, say: make it green}
  - {at: /sections/menu/heading, say: call it Drinks, is: [+heading menu Drinks, -heading menu Menu], asks: true}
  - {at: /sections/menu/heading, say: this should say Our menu but in capitals}
  - {at: /sections/menu/items/0/value, say: should be £3.40, is: [+item Latte=£3.40, -item Latte=£3.20], asks: true}
  - {at: /sections/menu/items/0/value, say: change this to £3.40, is: [+item Latte=£3.40, -item Latte=£3.20]}
  - {at: /sections/menu/items/2/title, say: delete this, is: [-item Tea=£2]}
  - {at: /sections/hours/items/0/value, say: change to 9-5, is: [+hours Monday to Saturday=9-5, -hours Monday to Saturday=8am-4pm], asks: true}
  - {at: /sections/hours/items/0/value, say: make this £5}
  - {at: /sections/top/heading, say: typo here}
  - {at: /sections/gallery/heading, say: remove the heading}
  - {say: tea is now £2.20, is: [+item Tea=£2.20, -item Tea=£2]}
  - {say: make the iced latte £3.90 please, is: [+item Iced latte=£3.90, -item Iced latte=£3.60]}
  - {say: the latte is not £3.20}
  - {say: add 20p to the latte, is: [+item Latte=£3.40, -item Latte=£3.20], asks: true}
  - {say: add a large latte £3.80, is: [+item Large latte=£3.80]}
  - {say: add a kids menu}
  - {say: add gift vouchers from £10, is: [+item Gift vouchers=from £10]}
  - {say: I want a bacon roll for £4 on the menu, is: [+item Bacon roll=£4], asks: true}
  - {say: 'add "Free wifi" to the top'}
  - {say: 'add "(v)" to the carrot cake', is: [+item Carrot cake (v)=£3.80, -item Carrot cake=£3.80], asks: true}
  - {say: 'add "All prices include VAT" to the menu'}
  - {say: remove the cake, is: [-item Carrot cake=£3.80], asks: true}
  - {say: delete the lattes, is: [-item Latte=£3.20, -item Iced latte=£3.60], asks: true}
  - {say: hide the menu on mobile}
  - {say: drop the tea to £1.80, is: [+item Tea=£1.80, -item Tea=£2], asks: true}
  - {say: remove Saturday, is: [+hours Monday to Friday=8am-4pm, -hours Monday to Saturday=8am-4pm], asks: true}
  - {say: Saturday 9am-1pm, is: [+hours Monday to Friday=8am-4pm, +hours Saturday=9am-1pm, -hours Monday to Saturday=8am-4pm]}
  - {say: "we're closed Sundays", is: [+hours Sundays=Closed]}
  - {say: also open Friday 6pm-9pm, is: [+hours Friday=6pm-9pm], asks: true}
  - {say: closed Monday 25th December}
  - {say: we are open Tuesday to Saturday 8am-4pm now, is: [+hours Tuesday to Saturday=8am-4pm, -hours Monday to Saturday=8am-4pm], asks: true}
  - {say: "change the address to 4a Mill Lane, Ludlow", is: ["+address 4a Mill Lane, Ludlow", "-address 4 Mill Lane, Ludlow"]}
  - {say: change the address to number 6, is: ["+address 6 Mill Lane, Ludlow", "-address 4 Mill Lane, Ludlow"], asks: true}
  - {say: change the email address to hi@nook.example, is: [+email hi@nook.example]}
  - {say: change the phone to 01632 960444 and remove the gallery, is: [+phone 01632 960444, -phone 01632 960111, +order menu hours location contact, -order menu gallery hours location contact]}
  - {say: rename Tea to Pot of Tea, is: [+item Pot of Tea=£2, -item Tea=£2]}
  - {say: rename the gallery to Photos, is: [+heading gallery Photos, -heading gallery A closer look]}
  - {say: The name is too long}
  - {say: change the name to French}
  - {say: make it look more professional}
  - {say: try a green theme, is: [+main green, -main brown]}
  - {say: add more green}
  - {say: make the links red, is: [+main red, -main brown]}
  - {say: put the gallery at the bottom, is: [+order menu hours location contact gallery, -order menu gallery hours location contact]}
  - {say: add a team section before the gallery, is: [+order menu team gallery hours location contact, -order menu gallery hours location contact]}
  - {say: add a map}
  - {say: "I don't need the contact form", is: [+order menu gallery hours location, -order menu gallery hours location contact]}
  - {at: /sections/menu/items/3/title, say: 'this should be "Carrot & walnut cake"', is: [+item Carrot & walnut cake=£3.80, -item Carrot cake=£3.80]}
  - {at: /sections/menu/items/3/title, say: rename this to Banana Bread, is: [+item Banana Bread=£3.80, -item Carrot cake=£3.80]}
  - {at: /sections/location/heading, say: 'make it "bigger"'}
  - {say: change the price of tea to £2.30, is: [+item Tea=£2.30, -item Tea=£2]}
  - {say: carrot cake £4, is: [+item Carrot cake=£4, -item Carrot cake=£3.80]}
  - {say: "latte was £3.20, now £3.30", is: [+item Latte=£3.30, -item Latte=£3.20], asks: true}
  - {say: knock 50p off the carrot cake, is: [+item Carrot cake=£3.30, -item Carrot cake=£3.80], asks: true}
  - {say: could you add a cappuccino at £3.20, is: [+item Cappuccino=£3.20]}
  - {say: "add scones £2.50, brownies £3 and toast £1.80", is: [+item Scones=£2.50, +item Brownies=£3, +item Toast=£1.80]}
  - {say: add soup of the day £5.50 after the tea, is: [+item Soup of the day=£5.50], asks: true}
  - {say: add that we take cards}
  - {say: add a price list for catering}
  - {say: we've stopped doing iced lattes, is: [-item Iced latte=£3.60], asks: true}
  - {say: please delete the tea, is: [-item Tea=£2]}
  - {say: remove everything}
  - {say: remove the opening hours for now, is: [-hours Monday to Saturday=8am-4pm, +order menu gallery location contact, -order menu gallery hours location contact], asks: true}
  - {say: remove the Ludlow bit from the address, is: [+address 4 Mill Lane, "-address 4 Mill Lane, Ludlow"], asks: true}
  - {say: open till 5 on Fridays}
  - {say: "Mondays we're closed", is: [+hours Tuesday to Saturday=8am-4pm, +hours Mondays=Closed, -hours Monday to Saturday=8am-4pm], asks: true}
  - {say: Sunday 10am - 3pm, is: [+hours Sunday=10am - 3pm]}
  - {say: closed Saturday afternoon}
  - {say: closed for lunch 1-2}
  - {say: "new hours: Mon-Fri 7-3, Sat 8-2", is: [+hours Mon-Fri=7-3, +hours Sat=8-2, -hours Monday to Saturday=8am-4pm]}
  - {say: email is jo@nook.example, is: [+email jo@nook.example]}
  - {say: whatsapp us on 07700 900111}
  - {say: "our address is now Unit 6, The Maltings, Ludlow", is: ["+address Unit 6, The Maltings, Ludlow", "-address 4 Mill Lane, Ludlow"]}
  - {say: put our facebook on it facebook.com/nookludlow, is: ["+link https://facebook.com/nookludlow"], asks: true}
  - {say: rename it The Cosy Nook, is: [+name The Cosy Nook, -name Nook]}
  - {say: the name should be in capitals}
  - {say: 'Headline: "Coffee worth the walk"', is: [+heading top Coffee worth the walk, "-heading top Slow down, one cup at a time"]}
  - {say: 'change "Opening hours" to "When we are open"', is: [+heading hours When we are open, -heading hours Opening hours]}
  - {say: 'change the menu heading to "What we serve"', is: [+heading menu What we serve, -heading menu Menu]}
  - {say: fix the spelling}
  - {say: make the photos bigger}
  - {say: can it be a bit brighter}
  - {say: use purple, is: [+main purple, -main brown]}
  - {say: make the header blue}
  - {say: less brown}
  - {say: move the menu down a bit}
  - {say: move the gallery to the top, is: [+order gallery menu hours location contact, -order menu gallery hours location contact]}
  - {say: add an about us section, is: [+order menu about gallery hours location contact, -order menu gallery hours location contact]}
  - {at: /sections/location/heading, say: 'Change this to "Visit us"', is: [+heading location Visit us, -heading location How to find us]}
  - {at: /sections/menu/items/1/value, say: "this is wrong, it's £3.70", is: [+item Iced latte=£3.70, -item Iced latte=£3.60], asks: true}
  - {at: /sections/gallery/heading, say: move this up}
  - {at: /phone, say: change this to 01632 960888, is: [+phone 01632 960888, -phone 01632 960111], asks: true}
  - {say: set the latte price to £3.25, is: [+item Latte=£3.25, -item Latte=£3.20]}
  - {say: tea should be £1.90, is: [+item Tea=£1.90, -item Tea=£2]}
  - {say: "is the tea £2.50?"}
  - {say: make tea free, is: [+item Tea=Free, -item Tea=£2], asks: true}
  - {say: add flat white £3.10, is: [+item Flat white=£3.10]}
  - {say: add a slice of lemon tart for £3.95 to our menu, is: [+item Slice of lemon tart=£3.95]}
  - {say: add extra shot 50p, is: [+item Extra shot=50p]}
  - {say: add a student discount of £1}
  - {say: add "Mocha" for £3.30, is: [+item Mocha=£3.30]}
  - {say: add latte £3.50}
  - {say: we're out of carrot cake today}
  - {say: get rid of iced latte and tea, is: [-item Iced latte=£3.60, -item Tea=£2]}
  - {say: remove the price from the tea, is: [+item Tea=, -item Tea=£2], asks: true}
  - {say: take out the map}
  - {say: remove our address, is: ["-address 4 Mill Lane, Ludlow", +order menu gallery hours contact, -order menu gallery hours location contact]}
  - {say: closed Mondays and Tuesdays, is: [+hours Wednesday to Saturday=8am-4pm, +hours Mondays and Tuesdays=Closed, -hours Monday to Saturday=8am-4pm]}
  - {say: open every day 8am-4pm, is: [+hours Every day=8am-4pm, -hours Monday to Saturday=8am-4pm]}
  - {say: we open at 9 now}
  - {say: closed on Friday, is: [+hours Friday=Closed, +hours Monday to Thursday and Saturday=8am-4pm, -hours Monday to Saturday=8am-4pm]}
  - {say: closed until Monday}
  - {say: my phone is 01632 960555, is: [+phone 01632 960555, -phone 01632 960111]}
  - {say: that's not our number}
  - {say: "we're at 40 Mill Lane, Ludlow not 4", is: ["+address 40 Mill Lane, Ludlow", "-address 4 Mill Lane, Ludlow"], asks: true}
  - {say: call it Nook Cafe, is: [+name Nook Cafe, -name Nook]}
  - {say: change Nook to Nook Cafe, is: [+name Nook Cafe, -name Nook]}
  - {say: 'the footer should say "Est. 2019"', is: [+footer Est. 2019, -footer © NAME]}
  - {say: change the first line}
  - {say: put our name in the middle}
  - {say: 'replace "4pm" with "5pm"', is: [+hours Monday to Saturday=8am-5pm, -hours Monday to Saturday=8am-4pm]}
  - {say: 'change "£3" to "£4"'}
  - {say: make it pink and sparkly}
  - {say: go with teal, is: [+main teal, -main brown]}
  - {say: change the colours}
  - {say: the gallery should go first, is: [+order gallery menu hours location contact, -order menu gallery hours location contact], asks: true}
  - {say: put the hours under the menu, is: [+order menu hours gallery location contact, -order menu gallery hours location contact]}
  - {say: add testimonials and an faq, is: [+order menu gallery testimonials faq hours location contact, -order menu gallery hours location contact], asks: true}
  - {say: add a second gallery}
  - {at: /sections/menu/items/0/title, say: remove it, is: [-item Latte=£3.20], asks: true}
  - {at: /sections/menu/items/0/title, say: make this £3.30, is: [+item Latte=£3.30, -item Latte=£3.20], asks: true}
  - {at: /sections/hours/heading, say: 'change the title to "Opening times"', is: [+heading hours Opening times, -heading hours Opening hours]}
