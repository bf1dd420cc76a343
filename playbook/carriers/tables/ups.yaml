# Our reading of UPS's published tables of exception, delivery, movement and status codes, as kept in the Karrio
# project. A code is the activity's type; its details are the two-character code and the three-digit status.
codes:
  LABEL_CREATED: M
  PICKED_UP: P
  SCANNED informational: U
  EXCEPTION cancelled: MV
vague:
  IN_TRANSIT: I W
  OUT_FOR_DELIVERY: O
  DELIVERED: D
  EXCEPTION: X
  RETURNING returning: RS

# Where a detail comes with no type and has two meanings, the text decides, and then the first meaning here.
details:
  - under: I P O
    codes:
      PICKED_UP: OR PU PC PT XD
      IN_TRANSIT: AG AR AT DP DS EP HU IP LC LM UA UD UL WH XA XR YH YM YN YP
      OUT_FOR_DELIVERY: OD OF OT YF YI
      LABEL_CREATED: PL SP 003 079 080 157 166
  - under: M
    codes:
      LABEL_CREATED: MP
      EXCEPTION cancelled: VP
  - under: D
    codes:
      DELIVERED: FS KB 9E YC 3F 3G 3H M1 M2 M3 M4 M5 M6 M7 M8 M9 MG MH MJ MK ML MM MN MQ MR MS MU MW MX OO PF ZF ZG ZH
      READY_FOR_PICKUP: 1N 2Q EP ZI ZP ZQ
      COLLECTED: 2W
      RETURNED: B0
      OUT_FOR_DELIVERY: OD OF OT YF YI 2K 7K
      IN_TRANSIT: YP 2D 2J 4X F0 F3 F7 YH
      REFUSED refused: 53
      ADDRESS_ISSUE address_not_found: 50
      DELAYED not_attempted: 57
  - under: X
    codes:
      ATTEMPTED nobody_home: 48 49 KX C4 OH 7L
      ATTEMPTED business_closed: 55 G3 L1 AY ZM
      ATTEMPTED signature_needed: G7 G8 FM IQ IR PI
      ATTEMPTED payment_due: 51 52 KZ
      ATTEMPTED no_access: 95
      ATTEMPTED no_safe_place: 84
      ATTEMPTED awaiting_pickup: 89 2X 5R 6R LZ
      EXCEPTION awaiting_pickup: 39 54 3S 3V 5S 5V 5W 6H 6J 6K 7C 7D O5 O8 O9 RI S7 VB VE VN ZD ZL
      READY_FOR_PICKUP: 8I I5 UE ZP
      COLLECTED: FT
      DELIVERED: F4 KM
      ADDRESS_ISSUE unit_missing: A8 AA E1
      ADDRESS_ISSUE moved: A7 AB C8
      ADDRESS_ISSUE address_not_found: A6 A9 AC AD AE AF AG AK AL AV AW CW CY DS FA H1 H2 H3 H4 H5 OJ YF
      ADDRESS_ISSUE address_uninhabitable: A5 DW
      REFUSED refused: AM AN AP AQ AS KI KR KT YE 8H
      REFUSED not_ordered: KS
      REFUSED unknown_damage: KQ
      DAMAGED: 13 24 25 45 64 66 67 A4 AJ HD HE HR
      DAMAGED severe_damage: 65 A1 A2 A3 TV
      LOST lost: 26 27 8D BZ S9 TJ UO YL YM
      WEATHER_DELAY weather: 1E 2A 3D 6D 7W 7X DF DJ PZ
      DELAYED not_attempted: H7 DQ S6 AZ VL
      DELAYED requested_day: AT AX LI MF OL RF UG Y7
      DELAYED delay: >-
        01 02 03 04 06 07 08 14 15 16 17 18 19 22 23 31 34 46 68 72 87 1B 1G 1H 1K 1L 1O 1Q 1V 1X 2H 2Y 2Z 3A 3B 3C 3J 3L
        3T 4K 5Z 6E 7G 7N 7R 7S 7V 7Y 7Z 8A 8G 8K 8L 8Y 8Z 9L 9M 9N 9O 9P 9Q 9R 9S 9T 9U 9V 9X 9Y 9Z B1 C5 C6 CC CD CK CL
        CM CN CP CQ D1 D4 DC DG DR DU E3 ED EH EN FG G6 G9 GC GH GI GV HA HG HH IJ K1 K2 LE LF MT NP NW O6 OD OM OS P6 Q0
        Q1 RO RY S8 TH TI TN UK XZ YI
      DELAYED customs_processing: >-
        05 1U 2N 2T 4C 7I 7M B3 B4 B6 B8 BV BW BX C3 CE D5 DB DE E4 E8 E9 ER HW L3 LV MI OB OI R1 R4 R5 RD RE RJ RM RP RU
        RZ S4 S5 SF SI SS SV SY T9 TE TG TT VK X2 X3 X4 X7 XJ XK XL XY Y1 Y4 Y5 YA Z1
        40 43 71 4T 7T AO B9 BA BB BD BE CX CZ D0 DN FF L2 L5 OT R6 RA RX S1 SN VP X5 X8 XC XE XG XN XO XV XW
      # The recipient is the one asked. Where it is the sender, above, the recipient has nothing to do.
      DELAYED customs_action: >-
        29 1C 1W 2B 7F 7P 7U B5 BG BH BJ BK BP DY EU EV EW EY FE GF GZ OQ R7 RR RS S2 S3 SJ SL SP X6 X9 XA XB
      EXCEPTION customs_refused: 1F CT ES
      EXCEPTION pickup_failed: G4 G5 KY YW
      EXCEPTION cancelled: 5D
      RETURNING returning: 90 3N 4S 6C 7H CS DL H8 I1 KP O0 O4 PP RV TU UF XU YJ YK
      RETURNED: UA
      PICKED_UP: HF P4 Z5
      OUT_FOR_DELIVERY: RK RL ZS VG
      IN_TRANSIT: 77 1M 1P 2O 2V 4B 4F 4H 6P 8R DA F0 F3 F7 GD HL HM I8 IP LX LY OA PG RB RC SR SX UI VX VZ XD YG YR YT YX Z3 ZK ZN ZV ZW
      SCANNED informational: >-
        30 33 37 56 59 63 76 78 79 92 1D 1T 2E 2G 2R 2S 2U 3P 3Q 3R 3U 3W 3Z 4I 4J 4L 4M 4N 4Y 5A 5B 5G 6G 6I 6L 6W 6X 6Z 7Q
        8C 8E 8F 8M 9C 9D 9I 9J 9K AH BQ BR BT CG CJ D7 DT E0 E7 EO F5 FN G1 GN GO GQ GR H6 HJ I3 I9 IB J9 JA JB JC JH JI JJ K5
        K6 K7 K8 KN KO L0 L8 LH LN LO LQ LU O1 O2 O3 O7 P7 R3 R8 RG RH RW S0 SO SU T4 T5 T6 T7 T8 TA TB TK TL TR UD UL UT V9
        VA VD VF VH VM VQ VR VU VV VW X0 Y2 Y9 YS Z7 Z8 ZA ZB ZC ZO ZU ZX ZY ZZ
    vague:
      ATTEMPTED: GB HQ YD
      # A search is not yet a loss.
      DELAYED delay: F8 UP
  - under: X I D M P O
    codes:
      PICKED_UP: 038 160 167 168 169
      IN_TRANSIT: 014 071 073 074 084 134 137
      OUT_FOR_DELIVERY: 006 021 037 072 078 089 091 146 162
      READY_FOR_PICKUP: 017 040 144 161
      RETURNING returning: 033 035 036 067 118 119
      RETURNED: 034
      ATTEMPTED signature_needed: 061
      ATTEMPTED payment_due: 062
      ATTEMPTED no_access: 139
      EXCEPTION awaiting_pickup: 018 057 100 106 108
      DELAYED requested_day: 019 020
      DELAYED customs_processing: 012 092 123 126
      WEATHER_DELAY weather: 032 052 053
      REFUSED: 064
      DAMAGED: 059 081
      LOST lost: 068
      EXCEPTION cancelled: 007
      EXCEPTION pickup_failed: 065 131 135
      SCANNED informational: 027 028 041 042 054 056 063 082 096 097 098 099 114 122 153 154 155
    vague:
      IN_TRANSIT: 005 010 025 039 047 087 158 159 164 165
      DELIVERED: 011 026 143 156
      ATTEMPTED: 022 023 024 060 066 145
      ADDRESS_ISSUE: 050
      DELAYED: 046 048 049 051 055 086 090 132 136
      DELAYED customs_action: 058 124 125
      EXCEPTION: 013 029 030 069 076
