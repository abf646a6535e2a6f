import pages

pages.run()
