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
