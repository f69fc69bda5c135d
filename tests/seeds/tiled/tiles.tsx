<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="8" tileheight="8" margin="0" spacing="0" objectalignment="bottomleft" tilerendersize="grid">
 <tileoffset x="0" y="0"/>
 <image source="tiles.png" trans="ff00ff" width="16" height="8"/>
 <tile id="1" type="rock">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <objectgroup><object x="1" y="1" width="6" height="6" rotation="0"><ellipse/></object></objectgroup>
  <animation><frame tileid="0" duration="100"/></animation>
 </tile>
</tileset>
