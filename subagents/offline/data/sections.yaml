# The sections that a request can ask for, in the order that they take when nobody has given one.
#
# A section with a heading always uses it; the others are headed in the user's own words, or else by their label.
# words name a section in a request's list. An edit takes only its key, label, heading and names, which can mean nothing else.
# Entries are "title | text | value", and are shown as placeholders. A caveat is said in the design.
- key: hero
  kind: hero
  label: Hero
  words: [hero, banner, header]
- key: offer
  kind: features
  words: [service, product, feature, featured, offer, offering, what we do, what i do, collection, range, treatment,
          practice area, areas of practice, class, lesson, course, room, best seller, bestseller, speciality, specialty,
          expertise, catalogue, catalog, program, flavour, flavor]
  names: [services, products, what we do]
  entries: &things ["The first | Add its name and a line about it.", "The second | Add its name and a line about it.", "The third | Add its name and a line about it."]
- key: menu
  kind: menu
  label: Menu
  words: [menu, dish, drink, wine, cocktail, special]
  names: [price list]
  entries: *things
- key: work
  kind: gallery
  label: Selected work
  words: [portfolio, project, work, case study, case studies, showcase]
  names: [portfolio]
- key: about
  kind: about
  label: About
  heading: About {name}
  words: [about, story, bio, biography, who we are, history, mission, philosophy]
  names: [about us, about me, our story]
- key: benefits
  kind: features
  label: Why choose us
  words: [benefit, why us, why choose us, why choose, value, highlight, amenity, amenities, facility, facilities, skill]
  entries: ["First highlight | Name what matters most.", "Second highlight | Name what people mention afterwards.", "Third highlight | Name what might surprise them."]
- key: figures
  kind: figures
  label: In numbers
  words: [stat, statistic, number, figure, impact, metric]
  entries: ["Your first figure | | 00", "Your second figure | | 00", "Your third figure | | 00"]
- key: steps
  kind: steps
  label: How it works
  words: [how it works, process, step, how we work, how i work, what to expect, getting started, approach, first visit]
- key: tips
  kind: steps
  label: Tips
  words: [tip, advice, guide, aftercare, care instruction]
  entries: ["Before you start | Share the advice that you give most often.", "Along the way | Share a mistake that is easy to avoid.", "Afterwards | Share how to make it last."]
- key: install
  kind: text
  layout: code
  label: Get started
  words: [install, installation, quickstart, quick start, snippet, code sample, code example, usage]
  entries: ["Example | # Put the first command here"]
- key: schedule
  kind: schedule
  label: Schedule
  words: [schedule, timetable, agenda, itinerary, programme, timeline, order of the day, running order, class time, service time,
          routine]
  entries: ["Morning session | Add the day and what it covers. | Time to come", "Evening session | Add the day and what it covers. | Time to come", "Weekend session | Add the day and what it covers. | Time to come"]
- key: events
  kind: schedule
  label: Coming up
  words: [event, tour date, gig, upcoming, what's on, calendar, date, show]
  entries: ["Next date | Add the place and what is happening. | Date to come", "The one after | Add the place and what is happening. | Date to come"]
- key: prices
  kind: menu
  label: Prices
  words: [price, price list, rate, fee, cost, tariff, tuition]
  entries: ["The first | | Your price", "The second | | Your price", "The third | | Your price"]
- key: pricing
  kind: pricing
  label: Pricing
  words: [pricing, plan, package, membership, ticket, tier, subscription, pass]
  entries: ["Basic | Say who this suits and what it includes. | Your price", "Standard | Say what this adds. | Your price", "Complete | Say what this adds. | Your price"]
- key: gallery
  kind: gallery
  label: Gallery
  heading: A closer look
  words: [gallery, photo, picture, image, imagery, screenshot, lookbook, before and after, before-and-after]
  names: [photo gallery]
- key: team
  kind: team
  label: The team
  words: [team, staff, people, instructor, trainer, coach, teacher, doctor, dentist, attorney, lawyer, partner, barber,
          stylist, therapist, vet, artist, speaker, host, founder, member, lineup, line-up, chef, agent, tutor, crew, board]
  entries: ["First person | Add a role and a line of background.", "Second person | Add a role and a line of background.", "Third person | Add a role and a line of background."]
- key: testimonials
  kind: testimonials
  label: Reviews
  heading: In their words
  words: [testimonial, review, quote, feedback, social proof, praise, success story, success stories]
  names: [customer reviews]
  entries: ["First reviewer | A real review goes here, in the words of the person who gave it.", "Second reviewer | A second one goes here. Short and specific works best.", "Third reviewer | And a third, shared with its author's permission."]
- key: faq
  kind: faq
  label: FAQ
  heading: Questions, answered
  words: [faq, question, q&a, questions and answer]
  names: [faqs, frequently asked questions]
- key: hours
  kind: hours
  label: Hours
  heading: Opening hours
  words: [hour, opening time, when we're open, when we are open]
  names: [opening times]
  entries: ["Monday to Friday | | To be confirmed", "Saturday | | To be confirmed", "Sunday | | To be confirmed"]
- key: location
  kind: location
  label: Location
  heading: How to find us
  words: [location, map, direction, find us, address, venue, where we are, getting here, getting there, how to get there, visit us]
  names: [find us, where to find us, directions]
  caveat: The address links to a map, which is not shown on the page itself.
- key: cta
  kind: cta
  label: Next step
  heading: Ready when you are
  words: [call to action, call-to-action, cta]
- key: contact
  kind: contact
  label: Contact
  heading: Get in touch
  words: [contact, get in touch, enquiry, inquiry, enquiries, inquiries, reach us, reach me]
  names: [contact form, contact us, enquiry form]
- key: contact
  kind: contact
  label: RSVP
  heading: Will you join us?
  action: RSVP
  words: [rsvp, rsvp form]
- key: contact
  kind: contact
  label: Quote
  heading: Request a quote
  action: Request a quote
  words: [quote form, quote request, request a quote, get a quote, free quote, estimate]
- key: contact
  kind: contact
  label: Booking
  heading: Request a booking
  action: Request a booking
  words: [booking, reservation, appointment, book now, book a, book, booking form, reservation form, appointment form]
  names: [booking form]
  caveat: Bookings arrive as messages from the form. There is no calendar behind it.
- key: contact
  kind: contact
  label: Updates
  heading: Stay in the loop
  text: Leave your details and a short note to hear what comes next.
  action: Keep me posted
  words: [newsletter, waitlist, waiting list, mailing list, signup, sign-up, sign up, signup form, sign-up form, subscribe, email signup]
  caveat: Sign-ups arrive as messages from the form. No mailing list is connected.
- key: legal
  kind: text
  layout: collapsed
  label: Legal notice
  words: [privacy, privacy policy, terms and condition, imprint, impressum, legal notice, disclaimer]
# Every site has these, so asking for them adds nothing.
- key: frame
  words: [footer, navigation, nav, navbar, nav bar, navigation menu, mobile menu, logo, seo]
