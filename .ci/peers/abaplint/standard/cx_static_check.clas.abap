* Stands in for the class of SAP, which abaplint needs to check a subclass.
CLASS cx_static_check DEFINITION PUBLIC ABSTRACT.
  PUBLIC SECTION.
    METHODS constructor.
ENDCLASS.

CLASS cx_static_check IMPLEMENTATION.
  METHOD constructor.
  ENDMETHOD.
ENDCLASS.
