<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="village" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="village.png" width="80" height="16"/>
 <tile id="1" type="Stone">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="cost" type="float" value="4"/>
   <property name="terrain" value="mud"/>
  </properties>
 </tile>
 <tile id="3">
  <objectgroup>
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,0 0,-16"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
