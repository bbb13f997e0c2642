"""The roles of WAI-ARIA that an element can have."""

_ROLES = """
    alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
    combobox complementary contentinfo definition deletion dialog document emphasis feed figure form generic
    grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu
    menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation
    progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider
    spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time timer
    toolbar tooltip tree treegrid treeitem
"""
ROLES = tuple(_ROLES.split())
